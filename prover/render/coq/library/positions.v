Lemma last_entry {n} : (0 < n)%nat -> (pred n < n)%nat.
Proof. lia. Qed.

Lemma last_index {n} : (0 < n)%nat -> (1 + pred n)%nat = n.
Proof. lia. Qed.

Lemma before_last {n} : (0 < n)%nat -> INR (pred n) = INR n - 1.
Proof. intros N; rewrite index_before; do 2 f_equal; lia. Qed.

Lemma wrap_entry {n} k : (0 < n)%nat -> (k mod n < n)%nat.
Proof. intros; apply Nat.mod_upper_bound; lia. Qed.

Lemma wrap_small {n k} : (k < n)%nat -> k = k mod n.
Proof. intros; symmetry; apply Nat.mod_small; assumption. Qed.

Lemma wrap_after_last {n} : (0 < n)%nat -> (1 + pred n) mod n = 0%nat.
Proof. intros N; rewrite (last_index N); apply Nat.mod_same; lia. Qed.

Lemma wrap_before_first {n} : (0 < n)%nat -> (pred n + 0) mod n = pred n.
Proof. intros N; rewrite Nat.mod_small; lia. Qed.

Lemma with_next {n m} {P : nat -> Prop} : (m < n)%nat ->
  (forall i, (i < n)%nat -> (1 + i < n)%nat -> P i) -> forall i, (i < m)%nat -> P i.
Proof. intros M A i I; apply A; lia. Qed.

Lemma sum_but_last {n} f : (0 < n)%nat -> sum (pred n) f = sum n f - f (pred n).
Proof. intros [| m _]; simpl; ring. Qed.

Lemma sum_after_first n f : sum n (fun i => f (S i)) = sum n f + f n - f O.
Proof. induction n; simpl; lra. Qed.

Lemma rotation {n} k f : (0 < n)%nat ->
  holds Null (sum n f - sum n (fun i => f ((k + i) mod n))).
Proof.
  intros N; apply (gap_of Null); induction k as [| k <-]; simpl.
  - apply sum_same; intros i I; rewrite <- (wrap_small I); reflexivity.
  - rewrite (sum_same _ (fun i => f ((k + S i) mod n))) by (intros; do 2 f_equal; lia).
    rewrite (sum_after_first n (fun i => f ((k + i) mod n))).
    replace (k + n)%nat with (k + 0 + 1 * n)%nat by lia; rewrite Nat.mod_add by lia; ring.
Qed.

Lemma onward {n} start (P : nat -> Prop) : P start ->
  (forall i, (i < n)%nat -> holds Weak (INR i - INR start) -> P i -> P (S i)) ->
  forall m, (start <= m)%nat -> (m <= n)%nat -> P m.
Proof.
  intros B S m M; induction M as [| m M IH]; intros N; [exact B |].
  apply S; [exact N | apply (gap_of Weak), le_INR, M | apply IH; lia].
Qed.

Lemma recurrence {n} (P : nat -> Prop) : P O ->
  (forall i, (i < n)%nat -> (1 + i < n)%nat -> P i -> P (S i)) -> forall i, (i < n)%nat -> P i.
Proof. intros B S i; induction i; intros I; [exact B | apply S, IHi; lia]. Qed.

(* With s = 1 the entries rise, and with s = -1 they fall. *)
Definition ordered n s (u : nat -> R) := forall i j, (i <= j)%nat -> (j < n)%nat ->
  holds Weak (s * (u j - u i)).

Lemma ordered_by_steps {n} s u :
  (forall i, (i < n)%nat -> (1 + i < n)%nat -> holds Weak (s * (u (S i) - u i))) -> ordered n s u.
Proof.
  intros U i j; induction 1 as [| j _ IH]; intros J; simpl in *; [lra |].
  specialize (IH ltac:(lia)); specialize (U j ltac:(lia) J); lra.
Qed.

Lemma power_ordered {s a b} e : holds Weak a -> holds Weak b -> holds Weak (s * (b - a)) ->
  holds Strict e -> holds Weak (s * (power b e - power a e)).
Proof.
  simpl; intros A B S E; destruct (Rtotal_order a b) as [C | [-> | C]]; [| lra |].
  - assert (power a e <= power b e) by (apply power_le; lra); assert (0 <= s); nra.
  - assert (power b e <= power a e) by (apply power_le; lra); assert (s <= 0); nra.
Qed.

Lemma inverse_ordered {s a b} : holds Strict a -> holds Strict b -> holds Weak (s * (b - a)) ->
  holds Weak (s * (/ a - / b)).
Proof.
  intros A B S; refine (cancel (moved _ S) (holds_times A B)); simpl in *; field; lra.
Qed.

Lemma ordered_first {n s u i} : ordered n s u -> (i < n)%nat -> holds Weak (s * (u i - u O)).
Proof. intros U I; apply U; lia. Qed.

Lemma ordered_last {n s u i} : ordered n s u -> (i < n)%nat -> holds Weak (s * (u (pred n) - u i)).
Proof. intros U I; apply U; lia. Qed.

(* An entry is beyond the mean of those before it, with any weights. *)
Lemma ordered_before {n s u i} w : ordered n s u -> (i < n)%nat ->
  (forall j, (j < n)%nat -> holds Weak (w j)) ->
  holds Weak (s * (u i * sum i w - sum i (fun j => u j * w j))).
Proof.
  intros U I W; refine (moved _ (@sum_weak i (fun j => s * (u i - u j) * w j) _)).
  - generalize (u i); clear; intros c; induction i; simpl; lra.
  - intros j J; apply (@holds_times Weak Weak); [apply U | apply W]; lia.
Qed.

Lemma chebyshev {n s t u v} : ordered n s u -> ordered n t v ->
  holds Weak (s * t * (INR n * sum n (fun i => u i * v i) - sum n u * sum n v)).
Proof.
  induction n as [| n IH]; intros U V; [simpl; lra |].
  refine (moved _ (holds_plus (IH _ _)
    (@sum_weak n (fun j => s * (u n - u j) * (t * (v n - v j))) _))).
  - replace (sum n (fun j => s * _ * _)) with (s * t *
      (INR n * u n * v n - u n * sum n v - v n * sum n u + sum n (fun i => u i * v i))).
    + rewrite S_INR; simpl; ring.
    + generalize (u n) (v n); clear; intros a b; induction n; rewrite ?S_INR; simpl; lra.
  - intros i j I J; apply U; lia.
  - intros i j I J; apply V; lia.
  - intros j J; apply (@holds_times Weak Weak); [apply U | apply V]; lia.
Qed.
