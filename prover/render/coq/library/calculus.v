Lemma slope_constant c x : derivable_pt_lim (fun _ => c) x 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma slope_itself x : derivable_pt_lim (fun u => u) x 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma slope_plus {f g x a b} : derivable_pt_lim f x a -> derivable_pt_lim g x b ->
  derivable_pt_lim (fun u => f u + g u) x (a + b).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma slope_opposite {f x a} : derivable_pt_lim f x a -> derivable_pt_lim (fun u => - f u) x (- a).
Proof. apply derivable_pt_lim_opp. Qed.

Lemma slope_times {f g x a b} : derivable_pt_lim f x a -> derivable_pt_lim g x b ->
  derivable_pt_lim (fun u => f u * g u) x (a * g x + f x * b).
Proof. apply derivable_pt_lim_mult. Qed.

(* With these, the zeros of constants do not pile up in higher derivatives. *)
Lemma slope_plus_constant c {f x a} :
  derivable_pt_lim f x a -> derivable_pt_lim (fun u => f u + c) x a.
Proof. intros F; rewrite <- (Rplus_0_r a); exact (slope_plus F (slope_constant c x)). Qed.

Lemma slope_constant_plus c {f x a} :
  derivable_pt_lim f x a -> derivable_pt_lim (fun u => c + f u) x a.
Proof. intros F; rewrite <- (Rplus_0_l a); exact (slope_plus (slope_constant c x) F). Qed.

Lemma slope_times_constant c {f x a} :
  derivable_pt_lim f x a -> derivable_pt_lim (fun u => f u * c) x (a * c).
Proof. apply derivable_pt_lim_scal_right. Qed.

Lemma slope_constant_times c {f x a} :
  derivable_pt_lim f x a -> derivable_pt_lim (fun u => c * f u) x (c * a).
Proof. apply derivable_pt_lim_scal. Qed.

Lemma slope_chain h {f x a l} : derivable_pt_lim f x a -> derivable_pt_lim h (f x) l ->
  derivable_pt_lim (fun u => h (f u)) x (l * a).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma slope_exp {f x a} :
  derivable_pt_lim f x a -> derivable_pt_lim (fun u => exp (f u)) x (exp (f x) * a).
Proof. intros F; apply (slope_chain exp F), derivable_pt_lim_exp. Qed.

Lemma slope_ln {f x a} : derivable_pt_lim f x a -> holds Strict (f x) ->
  derivable_pt_lim (fun u => ln (f u)) x (/ f x * a).
Proof. intros F P; apply (slope_chain ln F), derivable_pt_lim_ln, P. Qed.

Lemma slope_inverse {f x a} : derivable_pt_lim f x a -> holds Apart (f x) ->
  derivable_pt_lim (fun u => / f u) x (- / f x ^ 2 * a).
Proof.
  intros F P; apply (slope_chain Rinv F), (derivable_pt_lim_ext (fun u => 1 / u)); [intros; lra |].
  replace (- _) with ((0 * f x - 1 * 1) / Rsqr (f x)) by (unfold Rsqr; field; exact P).
  exact (derivable_pt_lim_div _ _ _ _ _ (slope_constant 1 _) (slope_itself _) P).
Qed.

Lemma slope_pow k z {f x a} : Z.of_nat (S k) = z -> derivable_pt_lim f x a ->
  derivable_pt_lim (fun u => f u ^ S k) x (IZR z * f x ^ k * a).
Proof.
  intros <- F; rewrite <- INR_IZR_INZ;
    apply (slope_chain (fun u => u ^ S k) F), derivable_pt_lim_pow.
Qed.

(* For any h that is the power e of positive numbers. *)
Lemma slope_power h e {f x a} : (forall u, 0 < u -> h u = Rpower u e) ->
  derivable_pt_lim f x a -> holds Strict (f x) ->
  derivable_pt_lim (fun u => h (f u)) x (e * h (f x) * / f x * a).
Proof.
  simpl; intros H F P; apply (slope_chain h F).
  apply (derivable_pt_lim_locally_ext (fun u => Rpower u e) _ _ 0 (f x + 1)); [lra | intros;
    rewrite H; lra |].
  rewrite (H _ P), <- (Rpower_1 _ P) at 1; rewrite (Rpower_1 _ P).
  replace (e * _ * _) with (e * Rpower (f x) (e - 1)); [apply derivable_pt_lim_power, P |].
  unfold Rminus; rewrite Rpower_plus, Rpower_Ropp, (Rpower_1 _ P); ring.
Qed.

Lemma factor_agrees e s u : 0 < u -> factor u e s = Rpower u e.
Proof. intros; rewrite factor_weak, power_exp, Rabs_pos_eq by lra; reflexivity. Qed.

Lemma sqrt_agrees u : 0 < u -> sqrt u = Rpower u (1/2).
Proof. intros; rewrite <- Rpower_sqrt by assumption; f_equal; lra. Qed.

Definition affine (g : R -> R) := forall a x t, g (a + t * (x - a)) = g a + t * (g x - g a).

Ltac linear := intros ? ? ?; cbv beta; unfold Rdiv; ring.

(* c lies between a, which is left out, and x. *)
Definition on_way a x c := exists t, 0 < t <= 1 /\ c = a + t * (x - a).

Lemma stays {k a x c} g : affine g -> on_way a x c ->
  holds Weak (g a) -> holds k (g x) -> implies Strict k = implies k Weak -> holds k (g c).
Proof. intros G (t & T & ->); rewrite G; destruct k; try discriminate; simpl; nra. Qed.

Lemma rises k (f d : R -> R) a x : derivable_pt_lim f a (d a) ->
  (forall c, on_way a x c -> derivable_pt_lim f c (d c) /\ holds k ((c - a) * d c)) ->
  implies Strict k = implies k Weak -> holds k (f x - f a).
Proof.
  intros A D K; set (way t := a + t * (x - a)).
  destruct (MVT_cor2 (fun t => f (way t)) (fun t => d (way t) * (x - a)) 0 1) as (t & E & T);
    [lra | |].
  - intros t T; apply (slope_chain f).
    + replace (x - a) with (0 + (1 * (x - a) + t * 0)) by ring.
      exact (slope_plus (slope_constant a t) (slope_times (slope_itself t) (slope_constant (x - a)
        t))).
    + destruct T as [[T | <-] U]; [apply D; exists t; auto |].
      replace (way 0) with a by (unfold way; ring); exact A.
  - replace (way 1) with x in E by (unfold way; ring); replace (way 0) with a in E by (unfold way;
    ring).
    destruct (D (way t)) as [_ S]; [exists t; split; [lra | reflexivity] |].
    apply (@cancel k _ t); [refine (moved _ S); rewrite E; unfold way; ring | apply T].
Qed.
