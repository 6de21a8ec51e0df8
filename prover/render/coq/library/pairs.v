Lemma sum_exchange n (f : nat -> nat -> R) :
  sum n (fun i => sum n (fun j => f i j)) = sum n (fun i => sum n (fun j => f j i)).
Proof.
  generalize n at 1 4; intros m; induction m as [| m IH]; simpl; [rewrite sum_constant; ring |].
  symmetry; apply sum_plus; auto.
Qed.

Lemma sum_indices n : sum n (fun i => INR (1 + i)) = INR n * (INR n + 1) / 2.
Proof. induction n; cbn [sum Nat.add] in *; rewrite ?IHn, ?S_INR; simpl; lra. Qed.

Lemma sum_of_earlier n u : sum n (fun i => sum i u) = sum n (fun i => (INR n - INR (S i)) * u i).
Proof.
  induction n; cbn [sum]; [reflexivity |]; rewrite Rminus_eq_0, Rmult_0_l, Rplus_0_r.
  rewrite <- (sum_plus (eq_sym IHn) eq_refl); apply sum_same; intros; rewrite (S_INR n); ring.
Qed.

Lemma pairs n u v : holds Null (sum n u * sum n v -
  (sum n (fun i => u i * sum i v) + sum n (fun i => v i * sum i u) + sum n (fun i => u i * v i))).
Proof. induction n; simpl in *; lra. Qed.

Lemma sum_of_pairs n u :
  sum n (fun i => sum i u * u i) = 1/2 * (sum n u * sum n u - sum n (fun i => u i * u i)).
Proof. induction n; simpl; lra. Qed.

(* m j i is a, b or c, as j is below i, at it, or above it. *)
Definition by_order (m : R -> R -> R) a b c :=
  forall j i, (j < i -> m j i = a) /\ (j = i -> m j i = b) /\ (i < j -> m j i = c).

Lemma sum_by_order {m a b c n i} f : by_order m a b c -> (i < n)%nat ->
  sum n (fun j => m (INR (S j)) (INR (S i)) * f j) =
  a * sum i f + b * (sum (S i) f - sum i f) + c * (sum n f - sum (S i) f).
Proof.
  intros M; induction 1 as [| k K IH]; cbn [sum] in *.
  - rewrite (sum_same _ (fun j => a * f j)), sum_times, (proj1 (proj2 (M _ _)) eq_refl); [ring |].
    intros j J; f_equal; apply M, lt_INR; lia.
  - rewrite IH, (proj2 (proj2 (M _ _))) by (apply lt_INR; lia); ring.
Qed.
