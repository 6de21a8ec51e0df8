"""What every answer of the prover can be shown as."""

from prover.render import latex, text
from prover.render.document import Document


class Pages:
    def documents(self) -> list[Document]:
        raise NotImplementedError

    def latex(self) -> str:
        """A fragment that needs amsmath."""
        return "\n".join(map(latex.to_latex, self.documents()))

    def _repr_html_(self) -> str:
        from prover.render.web.mathml import to_html

        return "\n".join(map(to_html, self.documents()))

    def __str__(self) -> str:
        return "\n\n".join(map(text.to_text, self.documents()))
