Require Import ZArith Reals Lra List.
Local Open Scope R_scope.
Local Unset Nra Cache.

(** * The words of the theorem *)

(* f 0, f 1, ..., f (n - 1), joined by op. *)
Fixpoint over (op : R -> R -> R) (n : nat) (f : nat -> R) : R :=
  match n with
  | O => 0
  | S O => f O
  | S m => op (over op m f) (f m)
  end.

Definition sum := over Rplus.
Definition maximum := over Rmax.
Definition minimum := over Rmin.
Definition mean n f := sum n f / INR n.
Definition norm n f p := Rpower (sum n (fun i => Rpower (Rabs (f i)) p)) (/ p).

Local Notation "x [ i ]" := (nth i x 0) (at level 1, left associativity, format "x [ i ]").

(** * Lemmas. Coq checks all that follows, so a reader may skip to the theorem at the end. *)

Ltac arithmetic := intros; cbv beta in |- *; lra.

Lemma given {A B : Prop} : A -> (A -> B) -> B.
Proof. auto. Qed.

Lemma transport (rel : R -> R -> Prop) {a b c d} : a = c -> b = d -> rel c d -> rel a b.
Proof. intros -> ->; auto. Qed.

Lemma add_positive {a b} : 0 < a -> 0 < b -> 0 < a + b.
Proof. lra. Qed.

Lemma weigh_le {w a b} : 0 < w -> a <= b -> w * a <= w * b.
Proof. intros; apply Rmult_le_compat_l; lra. Qed.

Lemma weigh_lt {w a b} : 0 < w -> a < b -> w * a < w * b.
Proof. apply Rmult_lt_compat_l. Qed.

(** ** Logarithms. [a = exp u] says that a is positive and that u is its logarithm. *)

Lemma log_positive {a u} : a = exp u -> 0 < a.
Proof. intros ->; apply exp_pos. Qed.

Lemma log_self {a} : 0 < a -> a = exp (ln a).
Proof. intros; symmetry; apply exp_ln; assumption. Qed.

Lemma log_exp u : exp u = exp u.
Proof. reflexivity. Qed.

Lemma log_one : 1 = exp 0.
Proof. symmetry; apply exp_0. Qed.

Lemma log_number p : IZR (Zpos p) = exp (ln (IZR (Zpos p))).
Proof. apply log_self, IZR_lt; reflexivity. Qed.

Lemma log_length {n} : (0 < n)%nat -> INR n = exp (ln (INR n)).
Proof. intros; apply log_self, lt_0_INR; assumption. Qed.

Lemma log_index i : INR i + 1 = exp (ln (INR i + 1)).
Proof. apply log_self; pose proof (pos_INR i); lra. Qed.

Lemma log_mul {a b u v} : a = exp u -> b = exp v -> a * b = exp (u + v).
Proof. intros -> ->; symmetry; apply exp_plus. Qed.

Lemma log_inv {a u} : a = exp u -> / a = exp (- u).
Proof. intros ->; symmetry; apply exp_Ropp. Qed.

Lemma log_abs {a u} : a = exp u -> Rabs a = exp u.
Proof. intros ->; apply Rabs_pos_eq, Rlt_le, exp_pos. Qed.

Lemma log_power w {a u} : a = exp u -> Rpower a w = exp (w * u).
Proof. intros ->; unfold Rpower; rewrite ln_exp; reflexivity. Qed.

Lemma log_sqrt {a u} : a = exp u -> sqrt a = exp (/ 2 * u).
Proof. intros E; rewrite <- Rpower_sqrt by exact (log_positive E); apply log_power, E. Qed.

Lemma log_whole k z {a u} : Z.of_nat k = z -> a = exp u -> a ^ k = exp (IZR z * u).
Proof.
  intros <- E; rewrite <- INR_IZR_INZ, <- Rpower_pow by exact (log_positive E).
  apply log_power, E.
Qed.

Lemma tidy {a u v} : a = exp u -> u = v -> a = exp v.
Proof. congruence. Qed.

Lemma by_logs_eq {a b u v} : a = exp u -> b = exp v -> u = v -> a = b.
Proof. congruence. Qed.

Lemma by_logs_lt {a b u v} : a = exp u -> b = exp v -> u < v -> a < b.
Proof. intros -> ->; apply exp_increasing. Qed.

Lemma by_logs_le {a b u v} : a = exp u -> b = exp v -> u <= v -> a <= b.
Proof. intros A B [L | L]; [left; exact (by_logs_lt A B L) | right; congruence]. Qed.

Lemma to_logs_eq {a b u v} : a = exp u -> b = exp v -> a = b -> u = v.
Proof. intros -> ->; apply exp_inv. Qed.

Lemma to_logs_lt {a b u v} : a = exp u -> b = exp v -> a < b -> u < v.
Proof. intros -> ->; apply exp_lt_inv. Qed.

Lemma to_logs_le {a b u v} : a = exp u -> b = exp v -> a <= b -> u <= v.
Proof. intros A B [L | L]; [left; exact (to_logs_lt A B L) | right; exact (to_logs_eq A B L)]. Qed.

(** ** Rational bounds on logarithms: square 1 + t <= exp t again and again, rounding down *)

Fixpoint squared (s : Z) (k : nat) (a : Z) : Z :=
  match k with O => a | S k => let b := squared s k a in (b * b / s)%Z end.

Lemma squared_below s k a t : (0 < s)%Z -> 0 <= IZR a <= IZR s * exp t ->
  0 <= IZR (squared s k a) <= IZR s * exp (2 ^ k * t).
Proof.
  intros P A; induction k as [| k IH]; simpl; [rewrite Rmult_1_l; exact A |].
  set (b := squared s k a) in *; split; [apply IZR_le, Z.div_pos, P; apply Z.square_nonneg |].
  pose proof (IZR_le _ _ (Z.mul_div_le (b * b) s P)) as D; rewrite !mult_IZR in D.
  replace (2 * 2 ^ k * t) with (2 ^ k * t + 2 ^ k * t) by lra; rewrite exp_plus.
  apply (Rmult_le_reg_l _ _ _ (IZR_lt _ _ P)); nra.
Qed.

Lemma log_at_most k s z a b {r u} : r = exp u -> r * IZR b = IZR a ->
  (0 < s /\ 0 < b /\ 0 <= s + z /\ a * s <= b * squared s k (s + z))%Z ->
  u <= 2 ^ k * (IZR z / IZR s).
Proof.
  intros U E (P & B & N & C); apply (to_logs_le U (log_exp _)).
  pose proof (IZR_lt _ _ P) as P'; apply IZR_lt in B; apply IZR_le in N, C.
  destruct (squared_below s k (s + z) (IZR z / IZR s) P) as [_ L].
  { split; [exact N |]; eapply Rle_trans; [| exact (weigh_le P' (exp_ineq1_le _))].
    rewrite plus_IZR; right; field; lra. }
  rewrite !mult_IZR, <- E in C; pose proof (weigh_le B L).
  apply (Rmult_le_reg_l _ _ _ (Rmult_lt_0_compat _ _ B P')); lra.
Qed.

Ltac calculation := vm_compute; repeat split; discriminate.

(** ** What sums, maxima and minima have in common *)

Record regular (op : R -> R -> R) : Prop := {
  join_le : forall a b c d, a <= c -> b <= d -> op a b <= op c d;
  join_lt : forall a b c d, a < c -> b < d -> op a b < op c d;
  join_scale : forall k a b, 0 < k -> op (k * a) (k * b) = k * op a b;
  join_positive : forall a b, 0 < a -> 0 < b -> 0 < op a b
}.

Lemma regular_sum : regular Rplus.
Proof. split; intros; lra. Qed.

Lemma regular_max : regular Rmax.
Proof. split; intros; unfold Rmax; repeat destruct Rle_dec; nra. Qed.

Lemma regular_min : regular Rmin.
Proof. split; intros; unfold Rmin; repeat destruct Rle_dec; nra. Qed.

Lemma over_related (rel : R -> R -> Prop) {op n f g} :
  (forall a b c d, rel a c -> rel b d -> rel (op a b) (op c d)) -> (0 < n)%nat ->
  (forall i, (i < n)%nat -> rel (f i) (g i)) -> rel (over op n f) (over op n g).
Proof.
  intros J N; induction N as [| [| m] N IH]; intros E; [apply E; auto | inversion N |].
  apply J; auto.
Qed.

Lemma over_le {op n f g} : regular op -> (0 < n)%nat ->
  (forall i, (i < n)%nat -> f i <= g i) -> over op n f <= over op n g.
Proof. intros J; apply over_related, J. Qed.

Lemma over_lt {op n f g} : regular op -> (0 < n)%nat ->
  (forall i, (i < n)%nat -> f i < g i) -> over op n f < over op n g.
Proof. intros J; apply over_related, J. Qed.

Lemma over_eq op {n f g} : (0 < n)%nat ->
  (forall i, (i < n)%nat -> f i = g i) -> over op n f = over op n g.
Proof. apply over_related; congruence. Qed.

Lemma over_positive {op n f} : regular op -> (0 < n)%nat ->
  (forall i, (i < n)%nat -> 0 < f i) -> 0 < over op n f.
Proof. intros J; apply (@over_related (fun a _ => 0 < a) op n f f); intros; apply J; auto. Qed.

Lemma over_scale k {op n f g} : regular op -> (0 < n)%nat -> 0 < k ->
  (forall i, (i < n)%nat -> f i = k * g i) -> over op n f = k * over op n g.
Proof.
  intros J N K; apply (over_related (fun a b => a = k * b)); auto.
  intros a b c d -> ->; apply J, K.
Qed.

Lemma over_constant op {n} c : op c c = c -> (0 < n)%nat -> over op n (fun _ => c) = c.
Proof.
  intros J N; apply (@over_related (fun a _ => a = c) op n _ (fun _ => c)); auto; congruence.
Qed.

Lemma sum_next n f : over Rplus (S n) f = over Rplus n f + f n.
Proof. destruct n; simpl; lra. Qed.

Lemma sum_add {n f g a b} :
  over Rplus n f = a -> over Rplus n g = b -> over Rplus n (fun i => f i + g i) = a + b.
Proof. intros <- <-; induction n; [simpl | rewrite !sum_next]; lra. Qed.

Lemma entry_related (rel : R -> R -> Prop) op {n} f i :
  (forall a, rel a a) -> (forall m, (0 < m < n)%nat -> rel (f m) (op (over op m f) (f m))) ->
  (forall m a, (m < n)%nat -> rel (f i) a -> rel (f i) (op a (f m))) ->
  (i < n)%nat -> rel (f i) (over op n f).
Proof.
  intros Same Last Earlier I; induction I as [| [| m] I IH]; [destruct i | inversion I |].
  - apply Same.
  - apply Last; auto with arith.
  - apply Earlier, IH; auto; intros k [K L]; auto.
Qed.

Lemma member_max {n} f i : (i < n)%nat -> f i <= maximum n f.
Proof.
  apply entry_related; intros; [lra | apply Rmax_r | eapply Rle_trans; eauto using Rmax_l].
Qed.

Lemma member_min {n} f i : (i < n)%nat -> minimum n f <= f i.
Proof.
  apply (entry_related (fun a b => b <= a)); intros;
    [lra | apply Rmin_r | eapply Rle_trans; eauto using Rmin_l].
Qed.

Lemma member_sum {n} f i : (forall j, (j < n)%nat -> 0 < f j) -> (i < n)%nat -> f i <= sum n f.
Proof.
  intros P; apply entry_related; [intros; lra | intros m [M L] | intros m a L].
  - enough (0 < over Rplus m f) by lra.
    apply (over_positive regular_sum M); eauto using Nat.lt_trans.
  - specialize (P m L); lra.
Qed.

Lemma member_first i : 1 <= INR i + 1.
Proof. pose proof (pos_INR i); lra. Qed.

Lemma member_last {n i} : (i < n)%nat -> INR i + 1 <= INR n.
Proof. rewrite <- S_INR; apply le_INR. Qed.

Lemma greatest_positive {a b} : 0 < a -> 0 < b -> 0 < Rmax a b.
Proof. apply regular_max. Qed.

Lemma least_positive {a b} : 0 < a -> 0 < b -> 0 < Rmin a b.
Proof. apply regular_min. Qed.

Lemma greatest_earlier {a b c} : a <= b -> a <= Rmax b c.
Proof. pose proof (Rmax_l b c); lra. Qed.

Lemma least_earlier {a b c} : b <= a -> Rmin b c <= a.
Proof. pose proof (Rmin_l b c); lra. Qed.

(* a is the logarithm of the aggregate of the entries whose logarithms are g. *)
Definition log_of op n (g : nat -> R) a := over op n (fun i => exp (g i)) = exp a.

Definition log_over_entries op n g := ln (over op n (fun i => exp (g i))).

Lemma log_exists {op n} g : regular op -> (0 < n)%nat -> log_of op n g (log_over_entries op n g).
Proof. intros J N; apply log_self, (over_positive J N); intros; apply exp_pos. Qed.

Lemma log_aggregate {op n g a} : log_of op n g a -> over op n (fun i => exp (g i)) = exp a.
Proof. auto. Qed.

Lemma ones_sum {n} : (0 < n)%nat -> log_of Rplus n (fun _ => 0) (ln (INR n)).
Proof.
  intros N; unfold log_of; rewrite <- (log_length N), exp_0; clear N.
  induction n; [reflexivity | rewrite sum_next, S_INR; lra].
Qed.

Lemma ones_max {n} : (0 < n)%nat -> log_of Rmax n (fun _ => 0) 0.
Proof. exact (over_constant Rmax _ (Rmax_left _ _ (Rle_refl (exp 0)))). Qed.

Lemma ones_min {n} : (0 < n)%nat -> log_of Rmin n (fun _ => 0) 0.
Proof. exact (over_constant Rmin _ (Rmin_left _ _ (Rle_refl (exp 0)))). Qed.

Lemma log_over k {op n f u g a} : regular op -> (0 < n)%nat -> log_of op n g a ->
  (forall i, (i < n)%nat -> f i = exp (u i)) -> (forall i, (i < n)%nat -> u i = k + g i) ->
  over op n f = exp (k + a).
Proof.
  intros J N A F U; rewrite exp_plus, <- A; apply (over_scale _ J N (exp_pos k)).
  intros i I; rewrite F, U by exact I; apply exp_plus.
Qed.

(** ** The AM-GM inequality: exp lies above each of its tangents *)

(* t is a sum of terms whose weights add to m. *)
Definition weighted m l t := forall g, exp g * (m + l - m * g) <= t.

Lemma weighted_term {w v t u} : w = exp v -> t = exp u -> weighted w (w * (u - v)) t.
Proof.
  intros -> -> g; replace (exp u) with (exp (g + v) * exp (u - v - g))
    by (rewrite <- exp_plus; f_equal; lra).
  pose proof (weigh_le (exp_pos (g + v)) (exp_ineq1_le (u - v - g))) as T.
  rewrite exp_plus in *; lra.
Qed.

Lemma weighted_idle {t u} : t = exp u -> weighted 0 0 t.
Proof. intros T g; pose proof (log_positive T); lra. Qed.

Lemma weighted_add {m l t m' l' t'} :
  weighted m l t -> weighted m' l' t' -> weighted (m + m') (l + l') (t + t').
Proof. intros A B g; specialize (A g); specialize (B g); lra. Qed.

Lemma am_gm {a u m l t} : a = exp u -> weighted m l t -> m = 1 -> u <= l -> a <= t.
Proof. intros A W -> L; specialize (W l); pose proof (by_logs_le A (log_exp l) L); lra. Qed.

Lemma convexity w u v : 0 < w < 1 -> exp (w * u + (1 - w) * v) <= w * exp u + (1 - w) * exp v.
Proof.
  intros [W V]; assert (C : 0 < 1 - w) by lra; apply log_self in W, C.
  refine (am_gm (log_exp _) (weighted_add (weighted_term W (log_mul W (log_exp u)))
    (weighted_term C (log_mul C (log_exp v)))) _ _); lra.
Qed.

(** ** Hoelder's inequality, with monotonicity of norms when the powers add to more than 1 *)

(* In logarithms: a is a product of sums whose powers add to m, and f is that of their entries. *)
Definition mixture n m (f : nat -> R) a :=
  0 < m /\ exists g, sum n (fun i => exp (g i)) <= 1 /\ forall i, f i = a + m * g i.

Lemma mixture_factor w {n f a} :
  (0 < n)%nat -> log_of Rplus n f a -> 0 < w -> mixture n w (fun i => w * f i) (w * a).
Proof.
  intros N A W; split; [exact W |]; exists (fun i => f i - a); split; [| intros; lra].
  refine (by_logs_le (log_over (- a) regular_sum N A (fun i _ => log_exp _) _) log_one _);
    arithmetic.
Qed.

Lemma mixture_mul {n m f a m' f' a'} : (0 < n)%nat ->
  mixture n m f a -> mixture n m' f' a' -> mixture n (m + m') (fun i => f i + f' i) (a + a').
Proof.
  intros N (M & g & G & F) (M' & g' & G' & F'); split; [lra |].
  set (w := m / (m + m')); assert (E : w * (m + m') = m) by (unfold w; field; lra).
  assert (W : 0 < w < 1) by nra.
  exists (fun i => w * g i + (1 - w) * g' i); split.
  - eapply Rle_trans; [exact (over_le regular_sum N (fun i _ => convexity w (g i) (g' i) W)) |].
    assert (C : 0 < 1 - w) by lra.
    rewrite (sum_add (over_scale w regular_sum N (proj1 W) (fun i _ => eq_refl))
      (over_scale (1 - w) regular_sum N C (fun i _ => eq_refl))).
    pose proof (weigh_le (proj1 W) G); pose proof (weigh_le C G'); unfold sum in *; lra.
  - intros i; rewrite F, F'; unfold w; field; lra.
Qed.

Lemma holder {n h b m f a} : (0 < n)%nat -> log_of Rplus n h b -> mixture n m f a ->
  1 <= m -> (forall i, h i = f i) -> b <= a.
Proof.
  intros N B (_ & g & G & F) M E.
  assert (L : sum n (fun i => exp (h i - a)) <= sum n (fun i => exp (g i))).
  { apply (over_le regular_sum N); intros i I; apply (by_logs_le (log_exp _) (log_exp _)).
    pose proof (member_sum (fun i => exp (g i)) i (fun j _ => exp_pos _) I) as T.
    pose proof (to_logs_le (log_exp _) log_one (Rle_trans _ _ _ T G)); rewrite E, F; nra. }
  enough (- a + b <= 0) by lra.
  refine (to_logs_le (log_over (- a) regular_sum N B (fun i _ => log_exp _) _) log_one
    (Rle_trans _ _ _ L G)); arithmetic.
Qed.

Lemma some_entry {n} : (0 < n)%nat -> 0 <= ln (INR n).
Proof. intros N; exact (to_logs_le log_one (log_length N) (le_INR 1 n N)). Qed.
