//! `explain` cites the right rule, and names the right pieces and squares.

use outflank::State;

use crate::samples::{bayonet, manevar};

/// Each line is the whole explanation of the action with which it begins.
#[track_caller]
fn says(state: State, lines: &str) {
    for line in lines.lines().map(str::trim) {
        let (action, _) = line.split_once(' ').unwrap();
        assert_eq!(state.explain(action).unwrap().to_string(), line);
    }
}

#[track_caller]
fn ends(state: State, expected: &str) {
    let why = state.explain_outcome().unwrap();
    assert_eq!(format!("{}: {}", why.rule, why.message), expected);
}

#[test]
fn bayonet_placements() {
    says(
        bayonet("", "Sa1", "w place - - 0"),
        "@b2 is legal (B4): White places a soldier on b2
         @b3 is illegal (B4): White places on its two nearest ranks, and b3 is not on them
         @a1 is illegal (B4): White places on an empty square, and there is the white soldier on a1
         end is illegal (B4): the placement is not over: White must place a piece",
    );
    says(
        bayonet("", "Sa1 Sb1 Sc1 Sd1 Se1 Sf1", "w place - - 0"),
        "@g1 is legal (B4): White places the black captive on g1",
    );
}

#[test]
fn bayonet_moves() {
    says(
        bayonet("", "Sa1 Sb2 Sd4 Sg4 pe1 sf4 sh8 Pa8", "w move - - 0"),
        "a1-d1 is legal (B6): the white soldier on a1 moves to d1
         b2-b3 is legal (B7): the white soldier on b2 crosses the wire to b3
         d4-e4 is legal (B8): the white soldier on d4 moves to e4 and captures the black soldier on f4
         a1-f1 is illegal (B6): the white soldier on a1 cannot reach f1: the black captive on e1 is in the way
         d4-e5 is illegal (B6): the white soldier on d4 cannot reach e5: a fighter slides along a rank or file
         a1-a3 is illegal (B7): the white soldier on a1 cannot reach a3: its slide stops at the wire, on a2
         b2-b4 is illegal (B7): the white soldier on b2 cannot reach b4: it crosses the wire by one square only, to b3
         c1-c2 is illegal (B5): there is no piece on c1
         e1-e2 is illegal (B5): White must move a fighter before the black captive on e1 may be stepped
         f4-f5 is illegal (B5): it is White's turn, and the black soldier on f4 is not its fighter
         free is illegal (B5): White must first move a fighter
         @c1 is illegal (B4): all pieces have been placed",
    );
}

#[test]
fn bayonet_steps_and_freeing() {
    says(
        bayonet("", "Sd2 pe2 sh8 Pa8", "w after - - 0"),
        "e2-e1 is legal (B9): White steps the black captive on e2 to e1
         e2-e3 is illegal (B9): White may not step the black captive on e2 out of its camp, to e3
         e2-g2 is illegal (B9): the black captive on e2 cannot reach g2: a step is one square along a rank or file
         e2-d2 is illegal (B9): the black captive on e2 cannot reach d2: the white soldier on d2 is in the way
         a8-a7 is illegal (B10): White may not step the white captive on a8: the black soldier on h8 guards Black's camp
         d2-d1 is illegal (B5): the white soldier on d2 may not move: White has made this turn's one move
         free is illegal (B11): no white soldier is adjacent to the white captive on a8
         end is legal (B5): White declines the rest of the turn",
    );
    says(
        bayonet("escape_turns=7", "Sb8 pe2 sh5 Pa8", "w after - - 0"),
        "a8-a7 is legal (B10): White steps the white captive on a8 to a7
         e2-e1 is illegal (B9): White may not step the black captive on e2: no soldier guards its camp
         free is legal (B11): the white soldier on b8 frees the white captive on a8, and White's clock starts at 7",
    );
    says(
        bayonet("", "Sd2 pe2 sh8 Fa8", "w after 3 - 0"),
        "free is illegal (B11): White has no captive to free",
    );
}

#[test]
fn bayonet_endings() {
    let over = |pieces, fields| bayonet("", pieces, fields);
    ends(
        over("Fc1 fe4 sh8", "b move 3 3 0"),
        "B13: the white freed prisoner on c1 has reached his home rank",
    );
    ends(over("Sa1 pe2 sh8", "w move - - 0"), "B14: the white prisoner has been captured");
    ends(over("Sa1 pe2 Pa8", "b move - - 0"), "B15: Black has no fighter left");
    ends(
        over("Fc3 fe4 sh8", "b move 0 3 0"),
        "B16: White's clock has run out, and the white freed prisoner on c3 is not home",
    );
    ends(over("Sa1 pa2 sb1 Pa8", "w move - - 0"), "B17: none of White's fighters can move");
    ends(over("Sa1 pe2 sh8 Pa8", "w move - - 401"), "B18: the turn limit of 400 has been reached");
}

#[test]
fn manevar_moves() {
    says(
        manevar("", "Ka1 Hc1 Pe1 Ng1 Qi1 Ak1 Bm1 Pg2 Pi3 km12", "w - 0"),
        "a1-a2 is legal (M4): the Leader on a1 moves to a2
         a1-b2 is illegal (M4): the Leader on a1 cannot reach b2: he goes one square straight
         c1-d2 is illegal (M5): the heavy infantry on c1 cannot reach d2: it goes one square forward or sideways, or two forward
         e1-e4 is illegal (M6): the light infantry on e1 cannot reach e4: it goes one or two squares straight, or one diagonally forward
         g1-h1 is illegal (M7): the heavy cavalry on g1 cannot reach h1: it goes two or three squares straight, or two and one to the side, and charges one square further
         i1-i2 is illegal (M8): the light cavalry on i1 cannot reach i2: it goes two to eight squares straight, or one to four diagonally
         k1-k4 is illegal (M9): the archer on k1 cannot reach k4: it goes one or two squares straight, or one diagonally forward
         m1-m3 is illegal (M10): the horse archer on m1 cannot reach m3: it goes any distance diagonally, or one square straight
         g1-h3 is illegal (M3): the heavy cavalry on g1 cannot reach h3: the light infantry on g2 is in the way
         i1-i3 is illegal (M8): the light cavalry on i1 cannot go to i3, which its own light infantry holds
         b1-b2 is illegal (M16): there is no piece on b1
         m12-m11 is illegal (M16): the Leader on m12 is Black's, and it is White's turn
         end is illegal (M18): White has not acted yet, and there is no passing
         sac@c1 is illegal (M15): no sacrifice is owed",
    );
}

#[test]
fn manevar_arrows() {
    says(
        manevar("", "Ka1 Ae5 pe8 hg5 pe6 Bk5 pk6 Hb7 ad8 km12", "w - 0"),
        "e5:e8 is legal (M11): the archer on e5 shoots the light infantry on e8
         e5:g5 is illegal (M11): the archer on e5 may not shoot the heavy infantry on g5: a heavy piece can never be shot
         e5:e6 is illegal (M9): the archer on e5 never captures, and the light infantry on e6 is not in its range of two to four squares straight
         k5:k6 is illegal (M10): the horse archer on k5 never captures, and the light infantry on k6 is not in its range of one or two squares diagonally
         b7-b9 is illegal (M12): the heavy infantry on b7 may not pass b8, which the archer on d8 covers",
    );
    says(
        manevar("arrows=blocked", "Ka1 Ae5 pe8 pe6 km12", "w - 0"),
        "e5:e8 is illegal (M11): the archer on e5 may not shoot the light infantry on e8: with arrows=blocked, the light infantry on e6 is in the way",
    );
}

#[test]
fn manevar_captures() {
    says(
        manevar("", "Ka1 Ne5 pe9 ph5 hc5 hd2 Hj5 pj7 hj4 Qm3 nm8 km12", "w - 0"),
        "e5xh5 is legal (M7): the heavy cavalry on e5 captures the light infantry on h5
         e5xe9 is legal (M7): the heavy cavalry on e5 charges the light infantry on e9
         e5xd2 is legal (M14): the heavy cavalry on e5 charges the heavy infantry on d2
         e5xc5 is illegal (M14): the heavy cavalry on e5 may capture the heavy infantry on c5 only by a charge
         e5-e1 is illegal (M7): the heavy cavalry on e5 reaches e1 only by a charge, and there is nothing to capture
         j5xj7 is illegal (M5): the heavy infantry on j5 may not capture the light infantry on j7: its two-square move is never a capture
         m3xm8 is illegal (M8): the light cavalry on m3 may capture the heavy cavalry on m8 only diagonally",
    );
    says(
        manevar("", "Ka1 He5 he6 Pg6 hb9 Pb7 km12", "w - 0"),
        "g6xe6 is legal (M14): the light infantry on g6 captures the heavy infantry on e6, which is engaged with the heavy infantry on e5
         e5-d5 is illegal (M13): the heavy infantry on e5 is engaged with the heavy infantry on e6, and can neither move nor capture
         b7xb9 is illegal (M15): the light infantry on b7 may not capture the heavy infantry on b9, which is not engaged: no other piece adjacent to it can be sacrificed",
    );
}

#[test]
fn manevar_sacrifices() {
    says(
        manevar("", "Ka1 Qf5 hf7 Pe7 Nf8 Ag7 Pm10 Pl12 km12", "w - 0"),
        "f5xf7 is legal (M15): the light cavalry on f5 captures the heavy infantry on f7, and the heavy cavalry on f8 or the light infantry on e7 must be sacrificed
         m10xm12 is legal (M15): the light infantry on m10 captures the Leader on m12, and the light infantry on l12 is at hand to be sacrificed",
    );
    says(
        manevar("", "Ka1 Qf7 Pe7 Ag7 pf8 km12", "w owes:f7 0"),
        "sac@e7 is legal (M15): the light infantry on e7 is sacrificed for the capture on f7
         sac@f7 is illegal (M15): the light cavalry on f7 made the capture, so it may not be sacrificed for it
         sac@g7 is illegal (M15): the archer on g7 may not be sacrificed: no archer or horse archer may
         sac@a1 is illegal (M15): the Leader on a1 may not be sacrificed: it is not adjacent to f7
         sac@f8 is illegal (M15): White has no piece on f8 to sacrifice
         e7-e8 is illegal (M15): White must first sacrifice a piece adjacent to f7
         end is illegal (M18): the turn may not end while a sacrifice is owed for f7",
    );
}

#[test]
fn manevar_turns() {
    let turn =
        |progress| manevar("", "Ka1 Pc5 Ne5 Ag5 Bk5 Qm3 pc6 pg8 km12", &format!("w {progress} 0"));
    says(
        turn("captured"),
        "c5xc6 is illegal (M17): the light infantry on c5 may not capture: only a shot may follow a capture
         g5-g6 is illegal (M17): the archer on g5 may not move: only a shot may follow a capture
         end is legal (M18): White declines the rest of the turn",
    );
    says(
        turn("moved:c5,e5"),
        "g5:g8 is illegal (M16): the archer on g5 may not attack the light infantry on g8: the light infantry on c5 has moved, so this turn is a manoeuvre
         c5-b5 is illegal (M16): the light infantry on c5 has already moved in this turn
         a1-a2 is illegal (M16): the Leader on a1 may not make the third move: the light infantry on c5, also of the infantry, has moved
         m3-m5 is illegal (M16): the light cavalry on m3 may not make the third move: the heavy cavalry on e5, also of the cavalry, has moved",
    );
    says(
        turn("moved:c5,g5"),
        "k5-k6 is illegal (M16): the horse archer on k5 may not make the third move: the archer on g5, also of the archers, has moved",
    );
}

#[test]
fn manevar_endings() {
    ends(manevar("", "Ka1 pe5", "w - 0"), "M19: Black's Leader has been captured");
    ends(manevar("", "Ka1 km12", "w - 0"), "M20: only the two Leaders are left");
    ends(
        manevar("mate=leader", "Ka1 Pm1 hb1 pb2 na5 km12", "w - 0"),
        "M21: White's Leader on a1 is threatened by the light infantry on b2 and the heavy cavalry on a5, and no action of his own saves him",
    );
    ends(manevar("", "Ka1 hb1 km12", "w - 0"), "M22: White has no move, capture or shot");
    ends(manevar("", "Ka1 pe5 km12", "w - 1001"), "M23: the turn limit of 1000 has been reached");
}
