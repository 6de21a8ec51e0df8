Lemma sum_related (rel : R -> R -> Prop) n f g : rel 0 0 ->
  (forall a b i, (i < n)%nat -> rel a b -> rel (a + f i) (b + g i)) -> rel (sum n f) (sum n g).
Proof. intros Z J; induction n; simpl; auto 6. Qed.

Lemma sum_same {n} f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. intros E; apply sum_related; [| intros a b i I ->; rewrite (E i I)]; reflexivity. Qed.

Lemma product_same {n} f g : (forall i, (i < n)%nat -> f i = g i) -> product n f = product n g.
Proof. induction n; simpl; intros E; [| rewrite IHn, E]; auto. Qed.

Lemma earlier {n m} {P : nat -> Prop} :
  (m < n)%nat -> (forall i, (i < n)%nat -> P i) -> forall i, (i < m)%nat -> P i.
Proof. intros M A i I; apply A; lia. Qed.

Lemma sum_plus {n f g a b} : sum n f = a -> sum n g = b -> sum n (fun i => f i + g i) = a + b.
Proof. intros <- <-; induction n; simpl; lra. Qed.

Lemma sum_times n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; rewrite ?IHn; ring. Qed.

Lemma sum_constant n c : sum n (fun _ => c) = c * INR n.
Proof. induction n; rewrite ?S_INR; simpl; lra. Qed.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. intros L; apply sum_related; [| intros a b i I; specialize (L i I)]; lra. Qed.

Lemma sum_weak {n} f : (forall i, (i < n)%nat -> holds Weak (f i)) -> holds Weak (sum n f).
Proof. intros P; pose proof (sum_le n _ f P) as L; rewrite sum_constant in L; simpl; lra. Qed.

Lemma sum_member {n i} f :
  (i < n)%nat -> (forall j, (j < n)%nat -> holds Weak (f j)) -> holds Weak (sum n f - f i).
Proof.
  intros I; induction I as [| m I IH]; intros P; simpl in *.
  - assert (0 <= sum i f) by (apply sum_weak; intros; apply P; lia); lra.
  - assert (0 <= sum m f - f i) by auto; assert (0 <= f m) by auto; lra.
Qed.

Lemma sum_null {n i} f : (i < n)%nat -> (forall j, (j < n)%nat -> holds Weak (f j)) ->
  holds Null (sum n f) -> holds Null (f i).
Proof. intros I P; generalize (sum_member f I P) (P i I); simpl; lra. Qed.

Lemma sum_holds k {n} f : (0 < n)%nat -> implies k Weak = true ->
  (forall i, (i < n)%nat -> holds k (f i)) -> holds k (sum n f).
Proof.
  intros N K; induction N as [| m N IH]; intros P; simpl; [rewrite Rplus_0_l; auto |].
  assert (A : holds k (sum m f)) by auto; assert (B : holds k (f m)) by auto.
  destruct k; try discriminate; simpl in *; lra.
Qed.

Lemma sum_exceeds {n i} f : (i < n)%nat -> holds Strict (INR n - 1) ->
  (forall j, (j < n)%nat -> holds Strict (f j)) -> holds Strict (sum n f - f i).
Proof.
  intros I N P; destruct n as [| [| m]]; [lia | simpl in N; lra |].
  assert (W : forall j, (j < S m)%nat -> holds Weak (f j)) by (intros; apply Rlt_le, P; lia).
  assert (A : holds Strict (sum (S m) f)) by (apply sum_holds; auto with arith).
  assert (B : holds Strict (f (S m))) by auto.
  destruct (Nat.eq_dec i (S m)) as [-> | D]; [simpl in *; lra |].
  assert (C : holds Weak (sum (S m) f - f i)) by (apply sum_member; [lia | auto]).
  simpl in *; lra.
Qed.

Lemma sum_compared k {n} f g : (0 < n)%nat -> implies k Weak = true ->
  (forall i, (i < n)%nat -> holds k (g i - f i)) -> holds k (sum n g - sum n f).
Proof.
  intros N K P; refine (moved _ (sum_holds k _ N K P)); clear; induction n; simpl; lra.
Qed.

Lemma sum_somewhere {n f} : sum n f <> 0 -> exists i, (i < n)%nat /\ f i <> 0.
Proof.
  induction n; simpl; intros A; [lra |]; destruct (Req_dec (f n) 0); [| eauto].
  destruct IHn as (i & I & F); [lra | eauto].
Qed.

Lemma product_holds k {n} f : implies Strict k = true ->
  (forall i, (i < n)%nat -> holds k (f i)) -> holds k (product n f).
Proof.
  intros K; induction n; intros P; simpl; [exact (@weaken k Strict 1 Rlt_0_1 K) |].
  assert (H : holds (kind_times k k) (product n f * f n)) by (apply holds_times; auto).
  destruct k; auto.
Qed.

Lemma product_everywhere {n i} f : (i < n)%nat -> holds Apart (product n f) -> holds Apart (f i).
Proof.
  simpl; intros I A Z; apply A; clear A; induction I; simpl; [rewrite Z | rewrite IHI]; ring.
Qed.

Lemma product_exp {n} f : (forall i, (i < n)%nat -> holds Strict (f i)) ->
  product n f = exp (sum n (fun i => ln (Rabs (f i)))).
Proof.
  induction n; intros P; simpl; [symmetry; apply exp_0 |].
  assert (0 < f n) by (apply P; auto).
  rewrite exp_plus, <- IHn, exp_ln_size, Rabs_pos_eq by (simpl in *; auto; lra); reflexivity.
Qed.

Lemma maximum_member {n i} f : (i < n)%nat -> holds Weak (maximum n f - f i).
Proof. induction 1; [| revert IHle]; branches. Qed.

Lemma minimum_member {n i} f : (i < n)%nat -> holds Weak (f i - minimum n f).
Proof. induction 1; [| revert IHle]; branches. Qed.

Lemma maximum_attained {n} f : (0 < n)%nat -> exists i, (i < n)%nat /\ maximum n f = f i.
Proof.
  induction 1 as [| m N (i & I & E)]; simpl; unfold Rmax; destruct Rle_dec; eauto.
Qed.

Lemma minimum_attained {n} f : (0 < n)%nat -> exists i, (i < n)%nat /\ minimum n f = f i.
Proof.
  induction 1 as [| m N (i & I & E)]; simpl; unfold Rmin; destruct Rle_dec; eauto.
Qed.

Lemma maximum_holds k {n} f : (0 < n)%nat -> implies k Weak = true ->
  (forall i, (i < n)%nat -> holds k (f i)) -> holds k (maximum n f).
Proof. intros N _ P; destruct (maximum_attained f N) as (i & I & ->); auto. Qed.

Lemma minimum_holds k {n} f : (0 < n)%nat -> implies k Weak = true ->
  (forall i, (i < n)%nat -> holds k (f i)) -> holds k (minimum n f).
Proof. intros N _ P; destruct (minimum_attained f N) as (i & I & ->); auto. Qed.

Lemma maximum_compared k {n} f g : (0 < n)%nat -> implies k Weak = true ->
  (forall i, (i < n)%nat -> holds k (g i - f i)) -> holds k (maximum n g - maximum n f).
Proof.
  intros N K P.
  destruct (maximum_attained f N) as (i & I & F), (maximum_attained g N) as (j & J & G).
  generalize (maximum_member f J) (maximum_member g I) (P i I) (P j J).
  destruct k; try discriminate; simpl; lra.
Qed.

Lemma minimum_opposite n f : minimum n f = - maximum n (fun i => - f i).
Proof. induction n; simpl; rewrite ?IHn; branches. Qed.

Lemma minimum_compared k {n} f g : (0 < n)%nat -> implies k Weak = true ->
  (forall i, (i < n)%nat -> holds k (g i - f i)) -> holds k (minimum n g - minimum n f).
Proof.
  intros N K P; rewrite !minimum_opposite.
  refine (moved _ (maximum_compared k (fun i => - g i) (fun i => - f i) N K _)); [ring |].
  intros i I; refine (moved _ (P i I)); ring.
Qed.

Lemma maximum_same {n} f g :
  (0 < n)%nat -> (forall i, (i < n)%nat -> f i = g i) -> maximum n f = maximum n g.
Proof. intros N E; apply no_gap, maximum_compared; auto; intros; apply (gap_of Null), E; auto. Qed.

Lemma minimum_same {n} f g :
  (0 < n)%nat -> (forall i, (i < n)%nat -> f i = g i) -> minimum n f = minimum n g.
Proof. intros N E; apply no_gap, minimum_compared; auto; intros; apply (gap_of Null), E; auto. Qed.

Lemma maximum_constant n c : maximum n (fun _ => c) = c.
Proof. induction n; simpl; rewrite ?IHn; branches. Qed.

Lemma minimum_constant n c : minimum n (fun _ => c) = c.
Proof. induction n; simpl; rewrite ?IHn; branches. Qed.

Ltac scaled n IH := simpl; intros; induction n as [| n IH]; simpl;
  [reflexivity | rewrite IH; unfold Rmax, Rmin; repeat destruct Rle_dec; nra].

Lemma maximum_times n {c} f : holds Weak c -> maximum n (fun i => c * f i) = c * maximum n f.
Proof. scaled n IH. Qed.

Lemma minimum_times n {c} f : holds Weak c -> minimum n (fun i => c * f i) = c * minimum n f.
Proof. scaled n IH. Qed.

Lemma maximum_turned n {c} f : holds Weak (- c) -> maximum n (fun i => c * f i) = c * minimum n f.
Proof. scaled n IH. Qed.

Lemma minimum_turned n {c} f : holds Weak (- c) -> minimum n (fun i => c * f i) = c * maximum n f.
Proof. scaled n IH. Qed.

Lemma maximum_power {n e} f : (0 < n)%nat -> holds Weak e ->
  (forall i, (i < n)%nat -> holds Weak (f i)) ->
  maximum n (fun i => power (f i) e) = power (maximum n f) e.
Proof. induction 1; intros E P; simpl; rewrite ?IHle, power_greatest; auto using maximum_holds. Qed.

Lemma minimum_power {n e} f : (0 < n)%nat -> holds Weak e ->
  (forall i, (i < n)%nat -> holds Weak (f i)) ->
  minimum n (fun i => power (f i) e) = power (minimum n f) e.
Proof. induction 1; intros E P; simpl; rewrite ?IHle, power_least; auto using minimum_holds. Qed.

Lemma minimum_everywhere {n i} f :
  (i < n)%nat -> holds Strict (minimum n f) -> holds Apart (f i).
Proof. intros I; generalize (minimum_member f I); simpl; lra. Qed.

(* An aggregate that is not 0 has an entry that is not. *)
Lemma sum_has {n f} : (0 < n)%nat -> holds Apart (sum n f) -> exists i, (i < n)%nat /\ f i <> 0.
Proof. intros _; apply sum_somewhere. Qed.

Lemma maximum_has {n f} :
  (0 < n)%nat -> holds Apart (maximum n f) -> exists i, (i < n)%nat /\ f i <> 0.
Proof. intros N; destruct (maximum_attained f N) as (i & I & ->); eauto. Qed.

Lemma minimum_has {n f} :
  (0 < n)%nat -> holds Apart (minimum n f) -> exists i, (i < n)%nat /\ f i <> 0.
Proof. intros N; destruct (minimum_attained f N) as (i & I & ->); eauto. Qed.

Lemma somewhere {n total} (f g : nat -> R) : (exists i, (i < n)%nat /\ f i <> 0) ->
  (forall i, (i < n)%nat -> holds Apart (f i) -> holds Strict (g i)) ->
  (forall i, (i < n)%nat -> holds Weak (total - g i)) -> holds Strict total.
Proof. intros (i & I & F) G T; exact (above (G i I F) (T i I)). Qed.

Lemma sum_size n f : holds Weak (sum n (fun i => Rabs (f i)) - Rabs (sum n f)).
Proof. induction n; simpl; [branches | exact (size_triangle IHn (no_more _))]. Qed.

Lemma attained_size {n a} f : (exists i, (i < n)%nat /\ a = f i) ->
  holds Weak (maximum n (fun i => Rabs (f i)) - Rabs a).
Proof. intros (i & I & ->); exact (maximum_member (fun i => Rabs (f i)) I). Qed.

Lemma sum_so_far {n i} f : (i < n)%nat -> (forall j, (j < n)%nat -> holds Weak (f j)) ->
  holds Weak (sum n f - (sum i f + f i)).
Proof.
  intros I; induction I as [| m I IH]; intros P; simpl in *; [lra |].
  assert (0 <= sum m f - (sum i f + f i)) by auto; assert (0 <= f m) by auto; lra.
Qed.
