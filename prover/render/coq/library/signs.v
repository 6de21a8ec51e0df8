(* Every fact is about the sign of one number. *)
Inductive kind := Null | Weak | Strict | Apart | Any.

Definition holds k x :=
  match k with Null => x = 0 | Weak => 0 <= x | Strict => 0 < x | Apart => x <> 0 | Any => True end.

Definition implies k l :=
  match k, l with
  | _, Any | Null, (Null | Weak) | Weak, Weak | Strict, (Weak | Strict | Apart) | Apart, Apart =>
    true
  | _, _ => false
  end.

Definition kind_plus k l :=
  match k, l with
  | Null, m | m, Null => m
  | Weak, Weak => Weak
  | Weak, Strict | Strict, (Weak | Strict) => Strict
  | _, _ => Any
  end.

Definition kind_times k l :=
  match k, l with
  | Null, _ | _, Null => Null
  | Strict, m | m, Strict => m
  | Weak, Weak => Weak
  | Apart, Apart => Apart
  | _, _ => Any
  end.

Lemma weaken l {k x} : holds k x -> implies k l = true -> holds l x.
Proof. destruct k, l; simpl; intros; try discriminate; auto; lra. Qed.

Lemma holds_any x : holds Any x.
Proof. exact I. Qed.

Lemma holds_plus {k l a b} : holds k a -> holds l b -> holds (kind_plus k l) (a + b).
Proof. destruct k, l; simpl; auto; lra. Qed.

Lemma holds_times {k l a b} : holds k a -> holds l b -> holds (kind_times k l) (a * b).
Proof.
  destruct k, l; simpl; intros A B; auto; try (subst; ring);
    try (apply Rmult_integral_contrapositive_currified; lra); nra.
Qed.

Lemma sharpen {a} : holds Weak a -> holds Apart a -> holds Strict a.
Proof. simpl; lra. Qed.

Lemma is_null {a} : holds Null a -> a = 0.
Proof. auto. Qed.

Lemma moved {k a b} : a = b -> holds k b -> holds k a.
Proof. intros ->; auto. Qed.

Lemma by_parts {k l a b} : holds k (a - b) -> holds l b -> holds (kind_plus k l) a.
Proof. intros A B; refine (moved _ (holds_plus A B)); ring. Qed.

Lemma cancel {k a d} : holds k (a * d) -> holds Strict d -> holds k a.
Proof.
  intros A D; apply (@moved k a (a * d * / d)); [field; simpl in D; lra |].
  generalize (@holds_times k Strict _ _ A (Rinv_0_lt_compat d D)); destruct k; auto.
Qed.

Lemma apart_opposite {a} : holds Apart (- a) -> holds Apart a.
Proof. simpl; lra. Qed.

Definition related k a b :=
  match k with Null => a = b | Weak => a <= b | Strict => a < b | Apart => a <> b | Any => True end.

Lemma gap_of k a b : related k a b -> holds k (b - a).
Proof. destruct k; simpl; auto; lra. Qed.

Lemma of_gap k a b : holds k (b - a) -> related k a b.
Proof. destruct k; simpl; auto; lra. Qed.

Lemma no_gap {a b} : holds Null (b - a) -> a = b.
Proof. simpl; lra. Qed.

Lemma squeezed {a} : holds Weak a -> holds Weak (- a) -> holds Null a.
Proof. simpl; lra. Qed.

Lemma above {a b} : holds Strict a -> holds Weak (b - a) -> holds Strict b.
Proof. simpl; lra. Qed.

Lemma zero_or {k a b} : (holds Apart a -> holds k (b - a)) -> holds k b -> holds k (b - a).
Proof. intros A B; destruct (Req_dec a 0) as [-> | N]; [rewrite Rminus_0_r |]; auto. Qed.

Lemma vanishes {a b} : (holds Apart a -> holds Apart b) -> holds Null b -> holds Null a.
Proof. simpl; destruct (Req_dec a 0); tauto. Qed.

Lemma guarded {w a b} : (holds Apart w -> a = b) -> w * a = w * b.
Proof. intros E; destruct (Req_dec w 0) as [-> | N]; [ring | rewrite (E N); reflexivity]. Qed.

Lemma either {k l a b} {G : Prop} :
  (holds k (b - a) -> G) -> (holds l (a - b) -> G) ->
  match k, l with Weak, (Weak | Strict) | Strict, Weak => true | _, _ => false end = true -> G.
Proof.
  destruct k, l; simpl; try discriminate; intros A B _;
    destruct (Rtotal_order a b) as [C | [C | C]]; (apply A; lra) || (apply B; lra).
Qed.

Lemma either_zero {l a b} {G : Prop} : (holds Null (b - a) -> G) -> (holds l (a - b) -> G) ->
  holds Weak (a - b) -> implies Strict l = true -> G.
Proof. intros A B [P | Z] L; [exact (B (@weaken l Strict _ P L)) | apply A; simpl; lra]. Qed.

Lemma power_zero e : power 0 e = 0.
Proof. unfold power; destruct Req_EM_T; lra. Qed.

Lemma power_exp a e : a <> 0 -> power a e = exp (e * ln (Rabs a)).
Proof. unfold power; destruct Req_EM_T; tauto. Qed.

Lemma power_positive a e : a <> 0 -> 0 < power a e.
Proof. intros; rewrite power_exp by assumption; apply exp_pos. Qed.

Lemma power_weak a e : 0 <= power a e.
Proof.
  destruct (Req_dec a 0) as [-> | N]; [rewrite power_zero; lra | left; apply power_positive, N].
Qed.

Lemma power_one a : power a 1 = Rabs a.
Proof.
  destruct (Req_dec a 0) as [-> | N]; [rewrite power_zero, Rabs_R0; reflexivity |].
  rewrite power_exp, Rmult_1_l by assumption; apply exp_ln, Rabs_pos_lt, N.
Qed.

Lemma power_of_one e : power 1 e = 1.
Proof. rewrite power_exp, Rabs_R1, ln_1, Rmult_0_r by lra; apply exp_0. Qed.

Lemma power_opp a e : power (- a) e = power a e.
Proof. unfold power; rewrite Rabs_Ropp; repeat destruct Req_EM_T; lra. Qed.

Lemma power_plus a e f : power a (e + f) = power a e * power a f.
Proof. unfold power; destruct Req_EM_T; [ring | apply Rpower_plus]. Qed.

Lemma power_mult a b e : power (a * b) e = power a e * power b e.
Proof.
  destruct (Req_dec a 0) as [-> | A]; [rewrite Rmult_0_l, power_zero; ring |].
  destruct (Req_dec b 0) as [-> | B]; [rewrite Rmult_0_r, power_zero; ring |].
  rewrite !power_exp, Rabs_mult, ln_mult, <- exp_plus by auto using Rabs_pos_lt.
  f_equal; ring.
Qed.

Lemma ln_power a e : a <> 0 -> ln (Rabs (power a e)) = e * ln (Rabs a).
Proof. intros; rewrite Rabs_pos_eq, power_exp by auto using power_weak; apply ln_exp. Qed.

Lemma power_power a e f : power (power a e) f = power a (e * f).
Proof.
  destruct (Req_dec a 0) as [-> | A]; [rewrite !power_zero; reflexivity |].
  pose proof (power_positive a e A).
  rewrite (power_exp _ f), ln_power, (power_exp a (e * f)) by lra; f_equal; ring.
Qed.

Lemma power_inverse a e : 0 <= a -> e <> 0 -> power (power a e) (/ e) = a.
Proof. intros; rewrite power_power, Rinv_r, power_one, Rabs_pos_eq; auto. Qed.

Lemma ln_order {k a b} : holds Strict a -> holds Strict b ->
  holds k (b - a) <-> holds k (ln (Rabs b) - ln (Rabs a)).
Proof.
  simpl; intros A B; rewrite !Rabs_pos_eq by lra.
  destruct (Rtotal_order a b) as [C | [-> | C]];
    [pose proof (ln_increasing a b A C) | | pose proof (ln_increasing b a B C)];
    destruct k; simpl; split; auto; lra.
Qed.

Lemma to_logs {k a b} : holds Strict a -> holds Strict b ->
  holds k (b - a) -> holds k (ln (Rabs b) - ln (Rabs a)).
Proof. apply ln_order. Qed.

Lemma by_logs {k a b} : holds Strict a -> holds Strict b ->
  holds k (ln (Rabs b) - ln (Rabs a)) -> holds k (b - a).
Proof. apply ln_order. Qed.

Lemma equal_logs {a b} : holds Null (b - a) -> holds Null (ln (Rabs b) - ln (Rabs a)).
Proof. intros E; rewrite (no_gap E); simpl; ring. Qed.

Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [L | ->]; [left; apply exp_increasing, L | lra]. Qed.

Lemma log_le a b : 0 < a -> a <= b -> ln a <= ln b.
Proof. intros A [L | ->]; [left; apply ln_increasing; assumption | lra]. Qed.

Lemma power_le a b e : 0 <= e -> 0 <= a <= b -> power a e <= power b e.
Proof.
  intros E [[A | <-] B]; [| rewrite power_zero; apply power_weak].
  rewrite !power_exp, !Rabs_pos_eq by lra; apply exp_le; pose proof (log_le a b A B); nra.
Qed.

Lemma log_above {a} : holds Weak (Rabs a - 1) -> holds Weak (ln (Rabs a)).
Proof. simpl; intros; rewrite <- ln_1; apply log_le; lra. Qed.

(* Coq's ln is 0 at 0. *)
Lemma log_below {a} : holds Weak (- (Rabs a - 1)) -> holds Weak (- ln (Rabs a)).
Proof.
  simpl; intros L; destruct (Rlt_dec 0 (Rabs a)) as [P | N].
  - pose proof (log_le (Rabs a) 1 P); rewrite ln_1 in *; lra.
  - unfold ln; destruct Rlt_dec; [contradiction | lra].
Qed.

Lemma log_apart {a} : holds Apart a -> holds Apart (Rabs a - 1) -> holds Apart (ln (Rabs a)).
Proof.
  simpl; intros A B E; apply B; rewrite <- (exp_ln (Rabs a)), E, exp_0 by auto using Rabs_pos_lt;
    ring.
Qed.

Lemma ln_size {a} : holds Strict a -> ln a = ln (Rabs a).
Proof. simpl; intros; rewrite Rabs_pos_eq; lra. Qed.

Lemma ln_size_exp a : ln (Rabs (exp a)) = a.
Proof. rewrite <- (ln_size (exp_pos a)); apply ln_exp. Qed.

Lemma exp_ln_size {a} : holds Apart a -> exp (ln (Rabs a)) = Rabs a.
Proof. intros A; apply exp_ln, Rabs_pos_lt, A. Qed.

Lemma exp_times c a : exp (c * a) = power (exp a) c.
Proof. pose proof (exp_pos a); rewrite power_exp, ln_size_exp by lra; reflexivity. Qed.

Lemma real_power_exp {a} e : holds Strict a -> real_power a e = exp (e * ln a).
Proof. simpl; intros; unfold real_power, Rpower; destruct Req_EM_T; lra. Qed.

Lemma real_power_zero {a e} : holds Null a -> holds Apart e -> real_power a e = 0.
Proof. simpl; intros; unfold real_power; repeat destruct Req_EM_T; lra. Qed.

Lemma real_power_none a {e} : holds Null e -> real_power a e = 1.
Proof.
  intros ->; unfold real_power, Rpower; rewrite Rmult_0_l, exp_0; repeat destruct Req_EM_T; lra.
Qed.

Lemma real_power_weak a e : holds Weak (real_power a e).
Proof.
  pose proof (exp_pos (e * ln a)); simpl; unfold real_power, Rpower; repeat destruct Req_EM_T; lra.
Qed.

Lemma exp_strict a : holds Strict (exp a).
Proof. apply exp_pos. Qed.

Lemma length_strict {n} : (0 < n)%nat -> holds Strict (INR n).
Proof. apply lt_0_INR. Qed.

Lemma length_whole {n} : (0 < n)%nat -> holds Weak (INR n - 1).
Proof. intros N; pose proof (le_INR 1 n N); simpl in *; lra. Qed.

Lemma index_before i : INR i = INR (S i) - 1.
Proof. rewrite S_INR; ring. Qed.

Lemma index_within {i n} : (i < n)%nat -> holds Weak (INR n - INR (S i)).
Proof. intros I; apply (gap_of Weak), le_INR, I. Qed.

Ltac branches := simpl; unfold Rmax, Rmin, Rabs; intros;
  repeat (destruct Rle_dec || destruct Rlt_dec || destruct Req_EM_T || destruct Rcase_abs); auto;
    lra.

Lemma greatest_left a b : holds Weak (Rmax a b - a).
Proof. branches. Qed.

Lemma greatest_right a b : holds Weak (Rmax a b - b).
Proof. branches. Qed.

Lemma least_left a b : holds Weak (a - Rmin a b).
Proof. branches. Qed.

Lemma least_right a b : holds Weak (b - Rmin a b).
Proof. branches. Qed.

Lemma greatest_is_left {a b} : holds Weak (a - b) -> Rmax a b = a.
Proof. branches. Qed.

Lemma greatest_is_right {a b} : holds Weak (b - a) -> Rmax a b = b.
Proof. branches. Qed.

Lemma least_is_left {a b} : holds Weak (b - a) -> Rmin a b = a.
Proof. branches. Qed.

Lemma least_is_right {a b} : holds Weak (a - b) -> Rmin a b = b.
Proof. branches. Qed.

Lemma least_holds {k a b} : holds k a -> holds k b -> holds k (Rmin a b).
Proof. unfold Rmin; destruct Rle_dec; auto. Qed.

Lemma greatest_each {k a b c} : holds k (c - a) -> holds k (c - b) -> holds k (c - Rmax a b).
Proof. unfold Rmax; destruct Rle_dec; auto. Qed.

Lemma least_each {k a b c} : holds k (a - c) -> holds k (b - c) -> holds k (Rmin a b - c).
Proof. unfold Rmin; destruct Rle_dec; auto. Qed.

Lemma power_greatest a b e : holds Weak e -> holds Weak a -> holds Weak b ->
  power (Rmax a b) e = Rmax (power a e) (power b e).
Proof. generalize (power_le a b e) (power_le b a e); branches. Qed.

Lemma power_least a b e : holds Weak e -> holds Weak a -> holds Weak b ->
  power (Rmin a b) e = Rmin (power a e) (power b e).
Proof. generalize (power_le a b e) (power_le b a e); branches. Qed.

Lemma size_each {k a c} : holds k (c - a) -> holds k (c - - a) -> holds k (c - Rabs a).
Proof. unfold Rabs; destruct Rcase_abs; auto. Qed.

Lemma size_above a : holds Weak (Rabs a - a).
Proof. branches. Qed.

Lemma size_triangle {a b c d} :
  holds Weak (c - Rabs a) -> holds Weak (d - Rabs b) -> holds Weak (c + d - Rabs (a + b)).
Proof. pose proof (Rabs_triang a b); simpl; lra. Qed.

Lemma no_more a : holds Weak (a - a).
Proof. simpl; lra. Qed.

Lemma mark_weak {m} : m = 0 \/ m = 1 -> holds Weak m.
Proof. simpl; lra. Qed.

Lemma mark_below {m} : m = 0 \/ m = 1 -> holds Weak (1 - m).
Proof. simpl; lra. Qed.

Lemma mark_square {m} : m = 0 \/ m = 1 -> holds Weak (m * m - m).
Proof. simpl; nra. Qed.

(* m is 1 just where b - a has the sign yes, and else 0, where a - b has the sign no. *)
Definition marks yes no m a b :=
  (m = 1 /\ holds yes (b - a) /\ ~ holds no (a - b)) \/
  (m = 0 /\ holds no (a - b) /\ ~ holds yes (b - a)).

Lemma if_le_marks a b : marks Weak Strict (if_le a b) a b.
Proof. unfold marks, if_le; branches. Qed.

Lemma if_lt_marks a b : marks Strict Weak (if_lt a b) a b.
Proof. unfold marks, if_lt; branches. Qed.

Lemma if_eq_marks a b : marks Null Apart (if_eq a b) a b.
Proof. unfold marks, if_eq; branches. Qed.

Lemma if_ne_marks a b : marks Apart Null (if_ne a b) a b.
Proof. unfold marks, if_ne; branches. Qed.

Lemma marks_mark {k l m a b} : marks k l m a b -> m = 0 \/ m = 1.
Proof. unfold marks; tauto. Qed.

Lemma marks_yes {k l m a b} : marks k l m a b -> holds k (b - a) -> m = 1.
Proof. unfold marks; tauto. Qed.

Lemma marks_no {k l m a b} : marks k l m a b -> holds l (a - b) -> m = 0.
Proof. unfold marks; tauto. Qed.

Lemma marks_inside {k l m a b} : marks k l m a b -> holds (kind_times Weak k) (m * (b - a)).
Proof. intros [(-> & K & _) | (-> & _)]; destruct k; simpl in *; auto; lra. Qed.

Lemma marks_outside {k l m a b} : marks k l m a b -> holds (kind_times Weak l) ((1 - m) * (a - b)).
Proof. intros [(-> & _) | (-> & L & _)]; destruct l; simpl in *; auto; lra. Qed.
