// What every page needs: pictures that fit, a sign where something does not, and the stepper.

const byId = (id) => document.getElementById(id);

// Shows the narrow twin of a picture whose labels would be too small, and marks what scrolls.
function fit() {
  for (const wide of document.querySelectorAll("figure .wide")) {
    const cramped = byId("frames").clientWidth < Number(wide.dataset.least);
    wide.parentElement.classList.toggle("cramped", cramped);
  }
  for (const part of document.querySelectorAll("main > p, .scrolls")) {
    part.classList.toggle("cut", part.scrollWidth > part.clientWidth + 1);
  }
}

function setUpStepper() {
  const frames = [...byId("frames").children];
  let shown = 0;
  function show(index) {
    shown = Math.max(0, Math.min(frames.length - 1, index));
    frames.forEach((frame, k) => (frame.hidden = k !== shown));
    byId("position").textContent = `${shown + 1} of ${frames.length}`;
  }
  byId("previous").onclick = () => show(shown - 1);
  byId("next").onclick = () => show(shown + 1);
  byId("stepper").onkeydown = ({ key }) => {
    if (key === "ArrowLeft") show(shown - 1);
    if (key === "ArrowRight") show(shown + 1);
  };
  byId("stepper").hidden = frames.length < 2;
  show(0);
}

if (byId("frames")) setUpStepper();
addEventListener("resize", fit);
fit();
