(* exp lies above each of its tangents. *)
Lemma young a b w : 0 <= a -> 0 <= b -> 0 < w < 1 ->
  power a w * power b (1 - w) <= w * a + (1 - w) * b.
Proof.
  intros [A | <-] [B | <-] W; rewrite ?power_zero; try nra.
  rewrite !power_exp, !Rabs_pos_eq, <- exp_plus by lra; set (g := w * ln a + (1 - w) * ln b).
  assert (T : forall c, 0 < c -> exp g * (1 + (ln c - g)) <= c).
  { intros c C; rewrite <- (exp_ln c C) at 2; replace (ln c) with (g + (ln c - g)) at 2 by ring.
    rewrite exp_plus; apply Rmult_le_compat_l, exp_ineq1_le; left; apply exp_pos. }
  replace (exp g) with (w * (exp g * (1 + (ln a - g))) + (1 - w) * (exp g * (1 + (ln b - g))))
    by (unfold g at 2 4; ring).
  apply Rplus_le_compat; apply Rmult_le_compat_l; auto; lra.
Qed.

(* The powers m of a and k of b are the power m + k of one number below their mean. *)
Lemma blend a b m k : 0 <= a -> 0 <= b -> 0 < m -> 0 < k -> exists c,
  0 <= c /\ (m + k) * c <= m * a + k * b /\ power a m * power b k = power c (m + k).
Proof.
  intros A B M K; set (w := m / (m + k)); assert (E : w * (m + k) = m) by (unfold w; field; lra).
  exists (power a w * power b (1 - w)); repeat split.
  - apply Rmult_le_pos; apply power_weak.
  - assert (W : 0 < w < 1) by nra.
    pose proof (Rmult_le_compat_l (m + k) _ _ ltac:(lra) (young a b w A B W)) as Y.
    eapply Rle_trans; [exact Y | right; unfold w; field; lra].
  - rewrite power_mult, !power_power; do 2 f_equal; lra.
Qed.

(* g is a product of powers that add to m, and t is the sum of their bases with those weights. *)
Definition weighted (m : Q) g t :=
  0 < Q2R m /\ exists c, 0 <= c /\ g = power c (Q2R m) /\ Q2R m * c <= t.

Lemma weighted_term w {u} :
  holds Weak u -> is_positive w = true -> weighted w (power u (Q2R w)) (Q2R w * u).
Proof. intros U W; split; [apply Q2R_positive, W | exists u; simpl in U; lra]. Qed.

Lemma weighted_plus {m g t k h s} :
  weighted m g t -> weighted k h s -> weighted (Qred (m + k)) (g * h) (t + s).
Proof.
  intros (M & a & A & -> & T) (K & b & B & -> & S); unfold weighted; rewrite Q2R_red, Q2R_plus.
  destruct (blend a b _ _ A B M K) as (c & C & L & E); split; [| exists c]; lra.
Qed.

Lemma am_gm {m g t} : weighted m g t -> Qeq_bool m 1 = true -> holds Weak (t - g).
Proof.
  intros (_ & c & C & -> & T) M; rewrite (Q2R_eqb _ _ M), Q2R_whole in *.
  rewrite power_one, Rabs_pos_eq by exact C; simpl; lra.
Qed.

(* a is a product of sums whose powers add to m, and f is that of their entries. *)
Definition mixture n (m : Q) (f : nat -> R) a := 0 < Q2R m /\ 0 <= a /\ exists g,
  sum n g <= 1 /\ forall i, (i < n)%nat -> 0 <= g i /\ f i = a * power (g i) (Q2R m).

(* The shares of the entries in their sum, which are 0 if it is. *)
Lemma shares {n} u : (forall i, (i < n)%nat -> holds Weak (u i)) ->
  exists g, sum n g <= 1 /\ forall i, (i < n)%nat -> 0 <= g i /\ u i = sum n u * g i.
Proof.
  intros U; destruct (sum_weak u U) as [P | Z].
  - exists (fun i => / sum n u * u i); split; [rewrite sum_times; right; field; lra |].
    intros i I; split; [apply Rmult_le_pos, U, I; left; apply Rinv_0_lt_compat, P | field; lra].
  - exists (fun _ => 0); split; [rewrite sum_constant; lra |].
    intros i I; generalize (sum_member u I U) (U i I); simpl; lra.
Qed.

Lemma mixture_factor w {n} u :
  (forall i, (i < n)%nat -> holds Weak (u i)) -> is_positive w = true ->
  mixture n w (fun i => power (u i) (Q2R w)) (power (sum n u) (Q2R w)).
Proof.
  intros U W; repeat split; [apply Q2R_positive, W | apply power_weak |].
  destruct (shares u U) as (g & G & E); exists g; split; [exact G |].
  intros i I; destruct (E i I) as [P ->]; auto using power_mult.
Qed.

Lemma mixture_times {n m f a k h b} : mixture n m f a -> mixture n k h b ->
  mixture n (Qred (m + k)) (fun i => f i * h i) (a * b).
Proof.
  intros (M & A & u & U & F) (K & B & v & V & H); unfold mixture; rewrite Q2R_red, Q2R_plus.
  repeat split; [lra | nra |]; set (s := Q2R m + Q2R k); set (w := Q2R m / s).
  assert (E : w * s = Q2R m) by (unfold w, s; field; lra).
  assert (W : 0 < w < 1) by (unfold s in E; nra).
  exists (fun i => power (u i) w * power (v i) (1 - w)); split.
  - apply Rle_trans with (sum n (fun i => w * u i + (1 - w) * v i)).
    + apply sum_le; intros i I; apply young, W; [apply F | apply H]; exact I.
    + rewrite (sum_plus (sum_times _ _ _) (sum_times _ _ _)); nra.
  - intros i I; split; [apply Rmult_le_pos; apply power_weak |].
    rewrite (proj2 (F i I)), (proj2 (H i I)), power_mult, !power_power, E.
    replace ((1 - w) * s) with (Q2R k) by (unfold s in *; lra); ring.
Qed.

Lemma mixture_entry {n m f a i} : (i < n)%nat -> mixture n m f a -> holds Weak (a - f i).
Proof.
  intros I (M & A & g & G & F); destruct (F i I) as [P ->].
  pose proof (sum_member g I (fun j J => proj1 (F j J))) as S; simpl in *.
  pose proof (power_le (g i) 1 (Q2R m)) as L; rewrite power_of_one in L.
  assert (power (g i) (Q2R m) <= 1) by (apply L; lra); nra.
Qed.

(* With monotonicity of norms, if the powers add to more than 1. *)
Lemma holder {n m f a} : mixture n m f a -> Qle_bool 1 m = true -> holds Weak (a - sum n f).
Proof.
  intros (_ & A & g & G & F) M; apply Q2R_leb in M; rewrite Q2R_whole in M.
  enough (L : sum n f <= sum n (fun i => a * g i)) by (rewrite sum_times in L; simpl; nra).
  apply sum_le; intros i I; destruct (F i I) as [P ->]; apply Rmult_le_compat_l; [exact A |].
  pose proof (sum_member g I (fun j J => proj1 (F j J))) as S; simpl in S.
  replace (Q2R m) with (1 + (Q2R m - 1)) by ring; rewrite power_plus, power_one, Rabs_pos_eq by lra.
  pose proof (power_le (g i) 1 (Q2R m - 1)) as L; rewrite power_of_one in L.
  assert (power (g i) (Q2R m - 1) <= 1) by (apply L; lra); nra.
Qed.

Lemma pairing {n} u g h : (forall i, (i < n)%nat -> holds Weak (g i * h i - u i * u i)) ->
  (forall i, (i < n)%nat -> holds Weak (g i)) -> (forall i, (i < n)%nat -> holds Weak (h i)) ->
  holds Weak (sum n g * sum n h - sum n u * sum n u).
Proof.
  induction n as [| n IH]; intros U G H; simpl in *; [lra |].
  assert (S : 0 <= sum n g * sum n h - sum n u * sum n u) by auto.
  assert (A : 0 <= sum n g) by (apply sum_weak; simpl; auto).
  assert (B : 0 <= sum n h) by (apply sum_weak; simpl; auto).
  specialize (U n (le_n _)); specialize (G n (le_n _)); specialize (H n (le_n _)); clear IH.
  enough (2 * sum n u * u n <= sum n g * h n + g n * sum n h) by lra.
  apply Rsqr_incr_0_var; [unfold Rsqr | nra].
  assert (sum n u * sum n u * (u n * u n) <= sum n g * sum n h * (g n * h n))
    by (apply Rmult_le_compat; try lra; apply Rle_0_sqr).
  pose proof (Rle_0_sqr (sum n g * h n - g n * sum n h)); unfold Rsqr in *; lra.
Qed.

Lemma cauchy_schwarz n u v : holds Weak
  (sum n (fun i => u i ^ 2) * sum n (fun i => v i ^ 2) - sum n (fun i => u i * v i) ^ 2).
Proof.
  refine (moved _ (@pairing n (fun i => u i * v i) (fun i => u i ^ 2) (fun i => v i ^ 2) _ _ _));
    [ring | intros; right; ring | intros; apply pow2_ge_0 ..].
Qed.

(* Without an entry at which w has the value e. *)
Lemma cauchy_schwarz_without {n e} (w : nat -> R) (u v : R -> R) :
  (exists k, (k < n)%nat /\ e = w k) -> holds Weak
  ((sum n (fun i => u (w i) ^ 2) - u e ^ 2) * (sum n (fun i => v (w i) ^ 2) - v e ^ 2)
   - (sum n (fun i => u (w i) * v (w i)) - u e * v e) ^ 2).
Proof.
  intros (k & K & ->); set (out f i := if Nat.eq_dec i k then 0 else f (w i)).
  assert (E : forall f g, (forall i, g i = if Nat.eq_dec i k then 0 else f i) ->
    sum n g = sum n f - f k).
  { intros f g G; induction K as [| m K IH]; simpl; rewrite G; destruct Nat.eq_dec; try lia;
    [| lra].
    rewrite (sum_same g f); [ring | intros i I; rewrite G; destruct Nat.eq_dec; [lia | auto]]. }
  refine (moved _ (cauchy_schwarz n (out u) (out v))).
  rewrite (E (fun i => u (w i) ^ 2) (fun i => out u i ^ 2)),
    (E (fun i => v (w i) ^ 2) (fun i => out v i ^ 2)),
    (E (fun i => u (w i) * v (w i)) (fun i => out u i * out v i));
    [reflexivity | intros i; unfold out; destruct Nat.eq_dec; ring ..].
Qed.

Lemma power_convex a b w p : 0 <= a -> 0 <= b -> 0 <= w <= 1 -> 1 <= p ->
  power (w * a + (1 - w) * b) p <= w * power a p + (1 - w) * power b p.
Proof.
  intros A B W [P | <-]; [| rewrite !power_one, !Rabs_pos_eq; nra].
  set (g := w * a + (1 - w) * b); assert (G : 0 <= g) by (unfold g; nra).
  assert (I : 0 < / p) by (apply Rinv_0_lt_compat; lra).
  assert (J : / p * p = 1) by (field; lra); assert (Q : 0 < / p < 1) by nra.
  set (slope := power (power g p) (1 - / p)).
  assert (T : forall c, 0 <= c -> c * slope <= / p * power c p + (1 - / p) * power g p).
  { intros c C; rewrite <- (power_inverse c p) at 1 by lra; apply young; auto using power_weak. }
  assert (E : g * slope = power g p).
  { rewrite <- (power_inverse g p) at 1 by lra; unfold slope; rewrite <- power_plus.
    replace (_ + _) with 1 by ring; rewrite power_one; apply Rabs_pos_eq, power_weak. }
  pose proof (Rmult_le_compat_l w _ _ (proj1 W) (T a A)).
  pose proof (Rmult_le_compat_l (1 - w) _ _ ltac:(lra) (T b B)).
  apply (Rmult_le_reg_l (/ p) _ _ I); unfold g in E at 1; lra.
Qed.

(* f is at most a times a sequence of norm at most 1. *)
Definition bounded n p (f : nat -> R) a := 0 <= a /\ exists u,
  sum n (fun i => power (u i) p) <= 1 /\ forall i, (i < n)%nat -> 0 <= u i /\ Rabs (f i) <= a * u i.

Lemma bounded_norm n {p} f : holds Weak (p - 1) -> bounded n p f (norm n f p).
Proof.
  simpl; intros P; split; [apply power_weak |].
  destruct (@shares n (fun i => power (f i) p)) as (g & G & E); [intros; apply power_weak |].
  exists (fun i => power (g i) (/ p)); split.
  - rewrite (sum_same _ g); [exact G |]; intros i I; rewrite <- (Rinv_inv p) at 2.
    apply power_inverse; [apply E, I | apply Rinv_neq_0_compat; lra].
  - intros i I; split; [apply power_weak |]; unfold norm.
    rewrite <- power_mult, <- (proj2 (E i I)), power_power, Rinv_r, power_one; lra.
Qed.

Lemma bounded_plus {n p f a g b} : holds Weak (p - 1) ->
  bounded n p f a -> bounded n p g b -> bounded n p (fun i => f i + g i) (a + b).
Proof.
  simpl; intros P (A & u & U & F) (B & v & V & G); split; [lra |].
  assert (exists w, 0 <= w <= 1 /\ a = w * (a + b)) as (w & W & E).
  { destruct A as [A | <-]; [exists (a / (a + b)) | exists 0; lra].
    assert (a = a / (a + b) * (a + b)) by (field; lra); nra. }
  exists (fun i => w * u i + (1 - w) * v i); split.
  - apply Rle_trans with (sum n (fun i => w * power (u i) p + (1 - w) * power (v i) p)).
    + apply sum_le; intros i I; apply power_convex; [apply F, I | apply G, I | lra ..].
    + rewrite (sum_plus (sum_times _ _ _) (sum_times _ _ _)); nra.
  - intros i I; destruct (F i I), (G i I); split; [nra |]; pose proof (Rabs_triang (f i) (g i)).
    replace ((a + b) * _) with (w * (a + b) * u i + (a + b - w * (a + b)) * v i) by ring.
    rewrite <- E; lra.
Qed.

Lemma minkowski {n p f a} : holds Weak (p - 1) -> bounded n p f a -> holds Weak (a - norm n f p).
Proof.
  simpl; intros P (A & u & U & F); enough (norm n f p <= power (power a p) (/ p)) as L
    by (rewrite power_inverse in L; lra).
  apply power_le; [left; apply Rinv_0_lt_compat; lra |].
  split; [apply sum_weak; intros; apply power_weak |].
  apply Rle_trans with (sum n (fun i => power a p * power (u i) p)).
  - apply sum_le; intros i I; rewrite <- power_mult.
    replace (power (f i) p) with (power (Rabs (f i)) p) by (rewrite <- power_one, power_power;
      f_equal; ring).
    apply power_le; [lra | split; [apply Rabs_pos | apply F, I]].
  - rewrite sum_times; pose proof (power_weak a p); nra.
Qed.

Lemma log_tangent u w c : 0 <= u -> 0 <= w -> (u <> 0 -> w <> 0) -> 0 < c ->
  u * ln c + u + - c * w <= u * ln (u / w).
Proof.
  intros [U | <-] W A C; [| nra]; assert (P : 0 < w) by lra.
  assert (Q : 0 < u / w) by (apply Rdiv_lt_0_compat; assumption).
  pose proof (Rmult_le_compat_l u _ _ (Rlt_le _ _ U) (exp_ineq1_le (ln c + - ln (u / w)))) as T.
  rewrite exp_plus, exp_Ropp, !exp_ln in T by assumption.
  replace (u * (c * _)) with (c * w) in T by (field; lra); lra.
Qed.

Lemma log_sum {n} u w : (forall i, (i < n)%nat -> holds Weak (u i)) ->
  (forall i, (i < n)%nat -> holds Weak (w i)) ->
  (forall i, (i < n)%nat -> holds Apart (u i) -> holds Apart (w i)) ->
  holds Weak (sum n (fun i => u i * ln (u i / w i)) - sum n u * ln (sum n u / sum n w)).
Proof.
  intros U W A; destruct (sum_weak u U) as [P | Z].
  - assert (Q : 0 < sum n w).
    { apply (@somewhere n _ u w); [apply sum_somewhere; lra | | intros; apply sum_member; auto].
      intros; apply sharpen; auto. }
    set (c := sum n u / sum n w); assert (C : 0 < c) by (apply Rdiv_lt_0_compat; assumption).
    pose proof (sum_le n _ _ (fun i I => log_tangent _ _ c (U i I) (W i I) (A i I) C)) as L.
    rewrite (sum_plus (sum_plus (sum_same _ (fun i => ln c * u i) (fun i _ => Rmult_comm _ _))
      eq_refl)
      (sum_times _ _ _)), sum_times in L.
    assert (c * sum n w = sum n u) by (unfold c; field; lra); simpl; lra.
  - rewrite <- Z, Rmult_0_l, Rminus_0_r; apply sum_weak; intros i I.
    replace (u i) with 0 by (generalize (sum_member u I U) (U i I); simpl; lra); simpl; lra.
Qed.

Lemma entropy {n} u : (forall i, (i < n)%nat -> holds Weak (u i)) ->
  holds Weak (sum n u * ln (sum n u) - sum n (fun i => u i * ln (u i))).
Proof.
  intros U; apply (gap_of Weak); simpl; rewrite Rmult_comm, <- sum_times; apply sum_le; intros i I.
  pose proof (sum_member u I U) as S; destruct (U i I) as [P | <-]; [| lra].
  assert (ln (u i) <= ln (sum n u)) by (apply log_le; simpl in S; lra); nra.
Qed.

(* Weights of total w lie at places with the moment m, where the values of f add to v or less. *)
Definition balanced k f w m v :=
  exists x, 0 <= w /\ m = w * x /\ w * f x <= v /\ (w <> 0 -> holds k x).

Lemma balanced_term {k w x} f : holds Weak w -> holds k x -> balanced k f w (w * x) (w * f x).
Proof. intros; exists x; repeat split; auto; lra. Qed.

Lemma balanced_plus {k f w m v w' m' v'} : convex (holds k) f -> implies Apart k = implies Any k ->
  balanced k f w m v -> balanced k f w' m' v' -> balanced k f (w + w') (m + m') (v + v').
Proof.
  intros F K (x & [W | <-] & -> & V & X) (y & W' & -> & V' & Y); [| exists y; repeat split;
    try lra; intros; apply Y; lra].
  destruct W' as [W' | <-]; [| exists x; repeat split; try lra; intros; apply X; lra].
  specialize (X ltac:(lra)); specialize (Y ltac:(lra)); set (t := w / (w + w')).
  assert (E : t * (w + w') = w) by (unfold t; field; lra); assert (T : 0 < t < 1) by nra.
  exists (t * x + (1 - t) * y); repeat split; [lra | unfold t; field; lra | |].
  - eapply Rle_trans; [apply Rmult_le_compat_l, F; auto; lra |].
    replace (_ * _) with (w * f x + w' * f y) by (unfold t; field; lra); lra.
  - intros _; destruct k; try discriminate; simpl in *; auto; nra.
Qed.

Lemma balanced_sum {k f n} w m v : convex (holds k) f -> implies Apart k = implies Any k ->
  (forall i, (i < n)%nat -> balanced k f (w i) (m i) (v i)) ->
  balanced k f (sum n w) (sum n m) (sum n v).
Proof.
  intros F K; induction n; intros B; simpl; [exists 0; repeat split; lra | apply balanced_plus;
    auto].
Qed.

Lemma jensen {k f w m v} : balanced k f w m v -> holds Weak (v - w * f (m / w)).
Proof.
  intros (x & [W | <-] & -> & V & _); simpl; [| lra]; replace (w * x / w) with x by (field; lra);
    lra.
Qed.

Lemma chord {k f a x b} : convex (holds k) f -> holds k a -> holds k b ->
  holds Weak (x - a) -> holds Weak (b - x) ->
  holds Weak ((b - x) * f a + (x - a) * f b - (b - a) * f x).
Proof.
  simpl; intros F A B L H; destruct (Req_dec a b) as [<- | D]; [replace x with a by lra; lra |].
  set (t := (b - x) / (b - a)); assert (E : t * (b - a) = b - x) by (unfold t; field; lra).
  assert (P : 0 < b - a) by lra; specialize (F a b t A B ltac:(nra)).
  replace (t * a + (1 - t) * b) with x in F by lra.
  replace (x - a) with ((1 - t) * (b - a)) by lra; rewrite <- E; nra.
Qed.
