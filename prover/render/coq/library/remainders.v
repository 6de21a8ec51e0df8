(* F j is the j-th derivative of F 0. A list has each zero as often as it counts. *)
Definition multiplicity := count_occ Req_EM_T.

Definition zeros (F : nat -> R -> R) l := forall a j, (j < multiplicity l a)%nat -> F j a = 0.

Fixpoint below k (P : nat -> Prop) := match k with O => True | S j => below j P /\ P j end.

Lemma below_each {k P} : below k P -> forall j, (j < k)%nat -> P j.
Proof. intros B j J; induction J; simpl in B; tauto. Qed.

Fixpoint every (l : list R) (P : R -> Prop) :=
  match l with nil => True | a :: l => every l P /\ P a end.

Lemma every_member {l P} : every l P -> forall a, In a l -> P a.
Proof. induction l; simpl; [tauto |]; intros [E A] b [<- | B]; auto. Qed.

Definition smooth k (F : nat -> R -> R) c :=
  below k (fun j => derivable_pt_lim (F j) c (F (S j) c)).

Lemma zeros_none F : zeros F nil.
Proof. intros a j J; inversion J. Qed.

Lemma zeros_more F l a k : below k (fun j => holds Null (F j a)) ->
  every l (fun b => holds Apart (a - b)) -> zeros F l -> zeros F (repeat a k ++ l).
Proof.
  intros B A Z b j; unfold multiplicity; rewrite count_occ_app.
  destruct (Req_dec b a) as [-> | D]; [| rewrite count_occ_repeat_neq by exact D; apply Z].
  rewrite count_occ_repeat_eq, (proj1 (count_occ_not_In _ _ _)), Nat.add_0_r; [| | reflexivity].
  - exact (below_each B j).
  - intros I; apply (every_member A a I); ring.
Qed.

Fixpoint ascending l := match l with nil => True | a :: l => Forall (Rle a) l /\ ascending l end.

Lemma sorting l : exists m, Permutation l m /\ ascending m.
Proof.
  induction l as [| a l (m & P & M)]; [exists nil; simpl; auto |].
  enough (exists r, Permutation (a :: m) r /\ ascending r) as (r & Q & A).
  { exists r; rewrite P; auto. }
  clear P.
  induction m as [| b m IH]; [exists (a :: nil); simpl; auto |]; destruct M as [B M].
  destruct (Rle_dec a b) as [L | L].
  - exists (a :: b :: m); repeat split; auto; constructor; [exact L |].
    revert B; apply Forall_impl; intros; lra.
  - destruct (IH M) as (r & Q & A); exists (b :: r).
    repeat split; [rewrite perm_swap; auto | | exact A]; rewrite <- Q; constructor; [lra | exact B].
Qed.

(* Rolle's theorem between each zero and the next. The interval B has the inner points D. *)
Definition interval (B D : R -> Prop) :=
  (forall c, D c -> B c) /\ forall a b c, B a -> B b -> a < c < b -> D c.

Lemma zeros_of_derivative {B D F} : interval B D ->
  (forall c, B c -> derivable_pt_lim (F O) c (F 1%nat c)) ->
  forall l a, ascending (a :: l) -> Forall B (a :: l) -> zeros F (a :: l) ->
  exists m, length m = length l /\ Forall (Rle a) m /\ Forall B m /\ zeros (fun j => F (S j)) m /\
    multiplicity m a = multiplicity l a /\ (Exists D (a :: l) -> l <> nil -> Exists D m).
Proof.
  intros [DB BD] S; induction l as [| b l IH]; intros a [A L] IB Z.
  { exists nil; repeat split; auto using zeros_none; tauto. }
  apply Forall_cons_iff in A as [AB A], IB as [Ba IB]; pose proof (Forall_inv IB) as Bb.
  assert (Zb : zeros F (b :: l)).
  { intros c j J; apply Z; simpl in *; destruct (Req_EM_T a c); lia. }
  destruct (IH b L IB Zb) as (m & N & M & MB & Zm & C & E); clear IH.
  assert (absent : forall c r, c < b -> Forall (Rle b) r -> multiplicity r c = O).
  { intros c r K; rewrite Forall_forall; intros Q; apply count_occ_not_In; intros I%Q; lra. }
  destruct AB as [AB | ->].
  - assert (T : forall c, a <= c <= b -> B c) by (intros c [[? | <-] [? | ->]]; eauto).
    destruct (MVT_cor2 (F O) (F 1%nat) a b AB (fun c K => S c (T c K))) as (c & V & K).
    rewrite (Z a O), (Zb b O) in V by (simpl; destruct Req_EM_T; tauto || lia).
    exists (c :: m); repeat split; simpl length; eauto 6.
    + constructor; [lra | revert M; apply Forall_impl; intros; lra].
    + intros d j; simpl; destruct Req_EM_T as [<- |]; [| apply Zm].
      rewrite (absent c m) by tauto; intros J; replace j with O by lia; nra.
    + simpl; rewrite !absent by (tauto || apply L); repeat destruct Req_EM_T; lra || reflexivity.
  - exists (b :: m); repeat split; simpl length; auto with real.
    + intros d j; simpl; destruct Req_EM_T as [<- |]; [| apply Zm].
      rewrite C; intros J; apply Z; simpl; destruct Req_EM_T; tauto || lia.
    + simpl; rewrite C; reflexivity.
    + rewrite !Exists_cons in *; destruct l; [rewrite Exists_nil |]; intuition congruence.
Qed.

Lemma rolle {B D} k : interval B D -> forall F l, (forall c, B c -> smooth k F c) ->
  length l = S k -> Forall B l -> Exists D l -> zeros F l -> exists c, D c /\ F k c = 0.
Proof.
  intros I; induction k as [| k IH]; intros F r S N IB E Z; destruct (sorting r) as (l & P & L).
  all: rewrite P in N, IB, E; destruct l as [| a l]; [discriminate | injection N as N].
  all: assert (Zl : zeros F (a :: l)) by (intros c j; unfold multiplicity;
    rewrite <- (proj1 (Permutation_count_occ _ _ _) P); apply Z).
  - destruct l; [| discriminate]; rewrite Exists_cons, Exists_nil in E; exists a; split; [tauto |].
    apply Zl; simpl; destruct Req_EM_T; tauto || lia.
  - destruct (zeros_of_derivative I (fun c C => below_each (S c C) O (Nat.lt_0_succ k)) l a L IB Zl)
      as (m & M & _ & MB & Zm & _ & Em).
    apply (IH (fun j => F (Datatypes.S j)) m); [| lia | | apply Em; [| intros ->] |]; try easy.
    intros c C; specialize (S c C); clear - S; unfold smooth in *; induction k; simpl in *; tauto.
Qed.

(* The j-th derivative at x of the product of x - a, for each a in the list. *)
Fixpoint nodal l j x :=
  match l with
  | nil => match j with O => 1 | S _ => 0 end
  | a :: l => (x - a) * nodal l j x + INR j * nodal l (pred j) x
  end.

Lemma nodal_slope l : forall j x, derivable_pt_lim (nodal l j) x (nodal l (S j) x).
Proof.
  induction l as [| a l IH]; intros j x; [exact (slope_constant _ x) |].
  replace (nodal _ (S j) x) with
    (1 * nodal l j x + (x - a) * nodal l (S j) x + INR j * nodal l (S (pred j)) x).
  - exact (slope_plus (slope_times (slope_plus_constant _ (slope_itself x)) (IH j x))
      (slope_constant_times _ (IH (pred j) x))).
  - cbn [nodal pred]; rewrite S_INR; destruct j; simpl; ring.
Qed.

Lemma nodal_zeros l : zeros (nodal l) l.
Proof.
  induction l as [| a l IH]; [apply zeros_none |]; intros c j; simpl.
  destruct Req_EM_T as [-> |]; intros J; [destruct j; [simpl |] |]; rewrite ?(IH c (pred _)) by lia.
  - ring.
  - ring.
  - rewrite (IH c j J); ring.
Qed.

Lemma nodal_top l x : 0 < nodal l (length l) x /\ forall j, (length l < j)%nat -> nodal l j x = 0.
Proof.
  induction l as [| a l [P Z]]; cbn [nodal length pred]; split.
  - lra.
  - intros [| j] J; [lia | reflexivity].
  - rewrite Z by lia; pose proof (lt_0_INR _ (Nat.lt_0_succ (length l))); nra.
  - intros j J; rewrite !Z by lia; ring.
Qed.

Fixpoint distances x l := match l with nil => 1 | a :: l => (x - a) * distances x l end.

Lemma distances_nodal x l : nodal l O x = distances x l /\ (~ In x l -> distances x l <> 0).
Proof.
  induction l as [| a l [E N]]; simpl; [lra |]; rewrite E; split; [ring |].
  intros I; apply Rmult_integral_contrapositive_currified; [lra | tauto].
Qed.

Lemma on_way_between a x c : a < c <= x \/ x <= c < a -> on_way a x c.
Proof.
  intros C; assert (E : c = a + (c - a) / (x - a) * (x - a)) by (field; lra).
  exists ((c - a) / (x - a)); split; [destruct C; nra | exact E].
Qed.

(* F 0 x is the product of the distances from k zeros, times F k at some point, divided by k!. *)
Lemma remainder F l s x : zeros F l -> (0 < length l)%nat -> holds Apart s ->
  holds Weak (s * distances x l) ->
  every l (fun a => smooth (length l) F a /\
    forall c, on_way a x c -> smooth (length l) F c /\ holds Weak (s * F (length l) c)) ->
  holds Weak (F O x).
Proof.
  intros Z N S P Ways; pose proof (every_member Ways) as W; destruct (distances_nodal x l) as [E A].
  destruct (in_dec Req_EM_T x l) as [I | I]; [right; symmetry; apply Z, count_occ_In, I |].
  set (B c := exists a, In a l /\ (a <= c <= x \/ x <= c <= a)).
  set (D c := exists a, In a l /\ (a < c <= x \/ x <= c < a)).
  assert (BD : interval B D).
  { split; [intros c (a & J & C); exists a; split; [exact J | lra] |].
    intros u v c (a & J & U) (b & K & V) C.
    destruct (Rle_dec c x); [exists a | exists b]; split; auto; lra. }
  assert (X : D x) by (destruct l as [| a l]; [easy | exists a; simpl in *; split; [auto | lra]]).
  set (G j c := distances x l * F j c + - F O x * nodal l j c).
  destruct (rolle (length l) BD G (x :: l)) as (c & (a & J & C) & V); auto.
  - intros c (a & J & C); destruct (W a J) as [Sa Sc].
    assert (Q : smooth (length l) F c)
      by (destruct (Req_dec c a) as [-> |]; [exact Sa | apply Sc, on_way_between; lra]).
    revert Q; unfold smooth; generalize (length l); intros k; induction k; simpl; [auto |].
    intros [Q L]; split; [auto |].
    exact (slope_plus (slope_constant_times _ L) (slope_constant_times _ (nodal_slope l k c))).
  - constructor; [apply BD, X |]; apply Forall_forall; intros a J; exists a; split; [exact J | lra].
  - intros a j; unfold G; simpl; destruct Req_EM_T as [<- |]; intros J.
    + apply (count_occ_not_In Req_EM_T) in I; fold multiplicity in I.
      replace j with O by lia; rewrite E; ring.
    + rewrite (Z a j J), (nodal_zeros l a j J); ring.
  - destruct (proj2 (W a J) c (on_way_between _ _ _ C)) as [_ Q], (nodal_top l c) as [T _].
    apply (@cancel Weak _ (s * s * nodal l (length l) c)).
    + refine (moved _ (holds_times P Q)); unfold G in V; nra.
    + apply Rmult_lt_0_compat, T; simpl in S; nra.
Qed.
