//! Manevar's positions, and what an action does to one.

use super::encoding::{Action, END, SACRIFICE};
use super::{Manevar, SIZE};
use crate::base::rng;
use crate::board::cpu::{Cpu, Portable};
use crate::board::{EAST, Lanes, NORTH, Piece, PieceType, Player, SOUTH, Square, WEST, Wide};
use crate::games::Words;

/// A kind of piece (M2). Its number is spelled, bit by bit, by [`Position::kinds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Leader = 1,
    HeavyInfantry,
    LightInfantry,
    HeavyCavalry,
    LightCavalry,
    Archer,
    HorseArcher,
}

use Kind::*;

pub(super) const KINDS: [Kind; 7] =
    [Leader, HeavyInfantry, LightInfantry, HeavyCavalry, LightCavalry, Archer, HorseArcher];

pub(super) const PIECE_TYPES: [PieceType; 7] = [
    ('K', "Leader"),
    ('H', "heavy infantry"),
    ('P', "light infantry"),
    ('N', "heavy cavalry"),
    ('Q', "light cavalry"),
    ('A', "archer"),
    ('B', "horse archer"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    Infantry,
    Cavalry,
    Archers,
}

impl Kind {
    pub const fn index(self) -> usize {
        self as usize - 1
    }

    pub fn piece(self, player: Player) -> Piece {
        Piece::new(player, PIECE_TYPES[self.index()])
    }

    pub fn name(self) -> &'static str {
        PIECE_TYPES[self.index()].1
    }

    pub fn is_heavy(self) -> bool {
        matches!(self, Leader | HeavyInfantry)
    }

    pub fn shoots(self) -> bool {
        self.group() == Group::Archers
    }

    pub fn group(self) -> Group {
        match self {
            Leader | HeavyInfantry | LightInfantry => Group::Infantry,
            HeavyCavalry | LightCavalry => Group::Cavalry,
            Archer | HorseArcher => Group::Archers,
        }
    }
}

impl Group {
    /// M16: the group that may move after two others, if they differ.
    #[inline(always)]
    pub fn third(self, other: Self) -> Option<Self> {
        let all = [Self::Infantry, Self::Cavalry, Self::Archers];
        (self != other).then(|| all[3 - self as usize - other as usize])
    }
}

/// How far the turn has come. Squares are bits of a [`Wide`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Start,
    MovedOne(u8),
    /// The lower bit first.
    MovedTwo(u8, u8),
    Owes(u8),
    Captured,
}

impl Progress {
    pub fn moved_two(a: u8, b: u8) -> Self {
        Self::MovedTwo(a.min(b), a.max(b))
    }

    /// The squares of the pieces that have moved.
    pub fn moved(self) -> Wide {
        match self {
            Self::MovedOne(a) => Wide::only(a),
            Self::MovedTwo(a, b) => Wide::only(a).with(b),
            _ => Wide::EMPTY,
        }
    }

    pub fn map(self, change: impl Fn(Square) -> Square) -> Self {
        let change = |bit| Wide::bit(change(Wide::square(bit)));
        match self {
            Self::MovedOne(a) => Self::MovedOne(change(a)),
            Self::MovedTwo(a, b) => Self::moved_two(change(a), change(b)),
            Self::Owes(a) => Self::Owes(change(a)),
            Self::Start | Self::Captured => self,
        }
    }
}

/// A position as the side to act sees it: its first rank is rank 0, and its forward is north.
/// The board is turned over between turns, so the rules are written for one side alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// The three bits of each square's [`Kind`]; all clear on an empty square.
    pub(super) kinds: [Wide; 3],
    /// The pieces of the side that is not to act.
    pub(super) theirs: Wide,
    pub(super) turns: u32,
    pub(super) player: Player,
    pub(super) progress: Progress,
}

/// One side's pieces, by kind.
#[derive(Clone, Copy)]
pub(super) struct Army<L> {
    pub all: L,
    pub leader: L,
    pub heavy_infantry: L,
    pub light_infantry: L,
    pub heavy_cavalry: L,
    pub light_cavalry: L,
    pub archers: L,
    pub horse_archers: L,
}

impl<L: Lanes> Army<L> {
    /// The pieces on `squares`.
    #[inline(always)]
    fn on(squares: L, [low, middle, high]: [L; 3]) -> Self {
        let (infantry, mounted) = (squares - high, squares & high);
        let (cavalry, shooters) = (mounted - middle, mounted & middle);
        Self {
            all: squares,
            leader: infantry - middle,
            heavy_infantry: infantry - low,
            light_infantry: infantry & middle & low,
            heavy_cavalry: cavalry - low,
            light_cavalry: cavalry & low,
            archers: shooters - low,
            horse_archers: shooters & low,
        }
    }

    /// In the order of [`KINDS`].
    #[inline(always)]
    pub fn by_kind(&self) -> [L; KINDS.len()] {
        let Self { leader, heavy_infantry, light_infantry, heavy_cavalry, light_cavalry, .. } =
            *self;
        [
            leader,
            heavy_infantry,
            light_infantry,
            heavy_cavalry,
            light_cavalry,
            self.archers,
            self.horse_archers,
        ]
    }

    #[inline(always)]
    pub fn heavy(&self) -> L {
        self.leader | self.heavy_infantry
    }

    /// M15: the pieces that can be sacrificed.
    #[inline(always)]
    pub fn helpers(&self) -> L {
        self.all - self.archers - self.horse_archers
    }

    #[inline(always)]
    pub fn group(&self, group: Group) -> L {
        match group {
            Group::Infantry => self.heavy() | self.light_infantry,
            Group::Cavalry => self.heavy_cavalry | self.light_cavalry,
            Group::Archers => self.archers | self.horse_archers,
        }
    }
}

/// A board taken apart.
#[derive(Clone, Copy)]
pub(super) struct Sides<L> {
    pub ours: Army<L>,
    pub theirs: Army<L>,
    pub empty: L,
}

impl<L: Lanes> Sides<L> {
    /// M13: the engaged pieces of both sides.
    #[inline(always)]
    pub fn engaged(&self) -> L {
        #[inline(always)]
        fn locked<L: Lanes>(army: &Army<L>, foe: &Army<L>, forward: (i8, i8)) -> L {
            let (foes, backward) = (foe.heavy(), (0, -forward.1));
            let met = foes.step(EAST) | foes.step(WEST) | foes.step(backward);
            (army.heavy() & (met | foe.leader.step(forward))) | (army.leader & foes.step(forward))
        }
        locked(&self.ours, &self.theirs, NORTH) | locked(&self.theirs, &self.ours, SOUTH)
    }
}

impl Position {
    /// M1.
    pub(super) const START: Self = {
        let ranks = [b"BQNAHHKHHANQB", b"BQNAHHHHHANQB", b"P...P.P.P...P", b".P.P.P.P.P.P."];
        let mut position = Self::empty(Player::White, 0);
        let mut index = 0;
        while index < 4 * 13 * KINDS.len() {
            let (square, kind) = (SIZE.square(index / KINDS.len()), index % KINDS.len());
            if ranks[square.rank as usize][square.file as usize] == PIECE_TYPES[kind].0 as u8 {
                position.put(square, Player::White, KINDS[kind]);
                position.put(SIZE.flip(square), Player::Black, KINDS[kind]);
            }
            index += 1;
        }
        position
    };

    pub(super) const fn empty(player: Player, turns: u32) -> Self {
        let (kinds, theirs) = ([Wide::EMPTY; 3], Wide::EMPTY);
        Self { kinds, theirs, turns, player, progress: Progress::Start }
    }

    /// Adds a piece on an empty square, named from White's side.
    pub(super) const fn put(&mut self, square: Square, player: Player, kind: Kind) {
        let bit = Wide::bit(self.player.view(SIZE, square));
        let mut digit = 0;
        while digit < 3 {
            if kind as u8 >> digit & 1 != 0 {
                self.kinds[digit] = self.kinds[digit].with(bit);
            }
            digit += 1;
        }
        if player as u8 != self.player as u8 {
            self.theirs = self.theirs.with(bit);
        }
    }

    /// The piece on a square, named from White's side.
    pub(super) fn at(&self, square: Square) -> Option<(Player, Kind)> {
        let bit = SIZE.contains(square).then(|| Wide::bit(self.player.view(SIZE, square)))?;
        let owner = if self.theirs.contains(bit) { self.player.opponent() } else { self.player };
        Some((owner, self.kind(bit)?))
    }

    /// The number of the [`Kind`] on a square, or 0.
    #[inline(always)]
    pub(super) fn code(&self, bit: u8) -> usize {
        let digit = |digit: usize| usize::from(self.kinds[digit].contains(bit)) << digit;
        digit(0) | digit(1) | digit(2)
    }

    #[inline(always)]
    pub(super) fn kind(&self, bit: u8) -> Option<Kind> {
        KINDS.get(self.code(bit).wrapping_sub(1)).copied()
    }

    /// The group of the piece on an occupied square.
    #[inline(always)]
    pub(super) fn group(&self, bit: u8) -> Group {
        self.kind(bit).map_or(Group::Infantry, Kind::group)
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Wide {
        self.kinds[0] | self.kinds[1] | self.kinds[2]
    }

    #[inline(always)]
    pub(super) fn sides(&self) -> Sides<Wide> {
        self.sides_in(Portable)
    }

    #[inline(always)]
    pub(super) fn sides_in<C: Cpu>(&self, cpu: C) -> Sides<C::Lanes> {
        let kinds = [cpu.load(self.kinds[0]), cpu.load(self.kinds[1]), cpu.load(self.kinds[2])];
        let (occupied, theirs) = (kinds[0] | kinds[1] | kinds[2], cpu.load(self.theirs));
        Sides {
            ours: Army::on(occupied - theirs, kinds),
            theirs: Army::on(theirs, kinds),
            empty: cpu.load(Wide::BOARD) - occupied,
        }
    }

    /// Takes pieces off the board.
    #[inline(always)]
    pub(super) fn remove(&mut self, squares: Wide) {
        self.kinds = [self.kinds[0] - squares, self.kinds[1] - squares, self.kinds[2] - squares];
        self.theirs = self.theirs - squares;
    }

    /// Carries one of our pieces to a square, in place of whatever stands there.
    #[inline(always)]
    pub(super) fn carry(&mut self, from: u8, to: u8) {
        let (source, target) = (usize::from(from / 64), usize::from(to / 64));
        for Wide(words) in &mut self.kinds {
            let digit = words[source] >> (from % 64) & 1;
            words[source] &= !(1 << (from % 64));
            words[target] = words[target] & !(1 << (to % 64)) | digit << (to % 64);
        }
        self.theirs.0[target] &= !(1 << (to % 64));
    }

    /// The same board at the start of a turn of the other side.
    #[inline(always)]
    pub(super) fn turned_over(&self) -> Self {
        Self {
            kinds: [self.kinds[0].flip(), self.kinds[1].flip(), self.kinds[2].flip()],
            theirs: (self.occupied() - self.theirs).flip(),
            turns: self.turns,
            player: self.player.opponent(),
            progress: Progress::Start,
        }
    }

    /// The position as `viewer` sees it. For the side not to act, this is no position to play.
    #[inline(always)]
    pub(super) fn seen_by(&self, viewer: Player) -> Self {
        if viewer == self.player {
            return *self;
        }
        Self { progress: self.progress.map(|square| SIZE.flip(square)), ..self.turned_over() }
    }

    /// Carries out a legal action, and tells whether more of the turn may follow (M16 to M18).
    #[inline(always)]
    pub(super) fn perform(&mut self, game: &Manevar, action: Action) -> bool {
        let Action { plane, to } = action;
        if plane == END {
            return false;
        } else if plane == SACRIFICE {
            self.remove(Wide::only(to));
            self.progress = Progress::Captured;
            return true;
        }
        let from = action.from();
        if self.theirs.contains(to) {
            return self.attack(game, from, to);
        }
        self.carry(from, to);
        self.progress = match self.progress {
            Progress::Start => Progress::MovedOne(to),
            Progress::MovedOne(first) if self.group(first).third(self.group(to)).is_some() => {
                Progress::moved_two(first, to)
            }
            _ => return false,
        };
        true
    }

    /// [`Position::perform`] for a shot or a capture.
    #[inline(always)]
    fn attack(&mut self, game: &Manevar, from: u8, to: u8) -> bool {
        let (attacker, victim) = (self.kind(from), self.kind(to));
        if attacker.is_some_and(Kind::shoots) {
            self.remove(Wide::only(to));
            return false;
        }
        let owes = victim == Some(HeavyInfantry)
            && attacker.is_some_and(|kind| game.pays_for_heavy_pieces(kind))
            && !self.sides().engaged().contains(to);
        self.progress = if owes { Progress::Owes(to) } else { Progress::Captured };
        self.carry(from, to);
        victim != Some(Leader)
    }

    pub(super) fn mirror(&self) -> Self {
        let mirror = |set: Wide| {
            let squares = set.bits().map(|bit| SIZE.mirror(Wide::square(bit)));
            squares.fold(Wide::EMPTY, |set, square| set.with(Wide::bit(square)))
        };
        Self {
            kinds: self.kinds.map(mirror),
            theirs: mirror(self.theirs),
            progress: self.progress.map(|square| SIZE.mirror(square)),
            ..*self
        }
    }

    pub(super) fn hash(&self) -> u64 {
        let [turn, sets @ ..] = self.pack();
        rng::hash(sets.into_iter().chain([turn]))
    }

    /// All but the pieces, and then the sets.
    #[inline(always)]
    pub(super) fn pack(&self) -> Words {
        let progress = match self.progress {
            Progress::Start => [0, 0, 0],
            Progress::MovedOne(a) => [1, a, 0],
            Progress::MovedTwo(a, b) => [2, a, b],
            Progress::Owes(a) => [3, a, 0],
            Progress::Captured => [4, 0, 0],
        };
        let turn = u32::from_le_bytes([self.player as u8, progress[0], progress[1], progress[2]]);
        let [Wide([a, b, c]), Wide([d, e, f]), Wide([g, h, i])] = self.kinds;
        let Wide([j, k, l]) = self.theirs;
        [u64::from(self.turns) << 32 | u64::from(turn), a, b, c, d, e, f, g, h, i, j, k, l]
    }

    #[inline(always)]
    pub(super) fn unpack(words: &Words) -> Self {
        let set = |at: usize| Wide([words[at], words[at + 1], words[at + 2]]) & Wide::BOARD;
        let kinds = [set(1), set(4), set(7)];
        let occupied = kinds[0] | kinds[1] | kinds[2];
        let theirs = set(10) & occupied;
        let [player, progress, a, b] = (words[0] as u32).to_le_bytes();
        let is_ours = |bit| (occupied - theirs).meets(Wide::only(bit));
        Self {
            kinds,
            theirs,
            turns: (words[0] >> 32) as u32,
            player: if player == 0 { Player::White } else { Player::Black },
            progress: match progress {
                1 if is_ours(a) => Progress::MovedOne(a),
                2 if is_ours(a) && is_ours(b) && a < b => Progress::MovedTwo(a, b),
                3 if is_ours(a) => Progress::Owes(a),
                4 => Progress::Captured,
                _ => Progress::Start,
            },
        }
    }
}
