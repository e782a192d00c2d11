//! Bayonet's positions.

use crate::base::rng;
use crate::board::{Piece, PieceType, Player, Size, Square, Word};
use crate::games::Words;

/// B3: each side's soldiers.
pub(super) const SOLDIERS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Soldier,
    Captive,
    Freed,
}

pub(super) const KINDS: [Kind; 3] = [Kind::Soldier, Kind::Captive, Kind::Freed];
pub(super) const PIECE_TYPES: [PieceType; 3] =
    [('S', "soldier"), ('P', "captive"), ('F', "freed prisoner")];

impl Kind {
    pub fn piece(self, player: Player) -> Piece {
        Piece::new(player, PIECE_TYPES[self as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Place,
    /// The start of a turn.
    Move,
    /// The fighter has moved.
    After,
}

/// B12: the moves that a side has left, or why it has no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clock(pub u8);

impl Clock {
    /// `-`
    pub const STOPPED: Self = Self(255);
    /// `x`: the prisoner was freed and then captured, with `captive=expendable`.
    pub const LOST: Self = Self(254);

    #[inline(always)]
    pub fn running(self) -> Option<u8> {
        (self.0 < Self::LOST.0).then_some(self.0)
    }
}

/// The pieces of one colour. A freed prisoner is in both sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side<W> {
    pub fighters: W,
    pub prisoner: W,
    pub clock: Clock,
}

impl<W: Word> Side<W> {
    #[inline(always)]
    pub fn all(&self) -> W {
        self.fighters | self.prisoner
    }

    #[inline(always)]
    pub fn soldiers(&self) -> W {
        self.fighters & !self.prisoner
    }

    #[inline(always)]
    pub fn captive(&self) -> W {
        self.prisoner & !self.fighters
    }

    #[inline(always)]
    pub fn freed(&self) -> W {
        self.prisoner & self.fighters
    }

    #[inline(always)]
    fn flip(self, ranks: u8) -> Self {
        Self { fighters: self.fighters.flip(ranks), prisoner: self.prisoner.flip(ranks), ..self }
    }
}

/// A position as the side to act sees it: its home rank is rank 0. The board is turned over
/// between turns, so the rules are written for one side alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position<W> {
    pub(super) ours: Side<W>,
    pub(super) theirs: Side<W>,
    pub(super) turns: u32,
    pub(super) player: Player,
    pub(super) phase: Phase,
}

impl<W: Word> Position<W> {
    #[inline(always)]
    pub(super) fn empty(player: Player, phase: Phase, turns: u32) -> Self {
        let side = Side { fighters: W::EMPTY, prisoner: W::EMPTY, clock: Clock::STOPPED };
        Self { ours: side, theirs: side, turns, player, phase }
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> W {
        self.ours.all() | self.theirs.all()
    }

    pub(super) fn side(&self, player: Player) -> &Side<W> {
        if player == self.player { &self.ours } else { &self.theirs }
    }

    pub(super) fn side_mut(&mut self, player: Player) -> &mut Side<W> {
        if player == self.player { &mut self.ours } else { &mut self.theirs }
    }

    /// Adds a piece on an empty square, named from White's side.
    pub(super) fn put(&mut self, size: Size, square: Square, player: Player, kind: Kind) {
        let square = W::only(W::bit(self.player.view(size, square)));
        let side = self.side_mut(player);
        side.fighters = side.fighters | square.when(kind != Kind::Captive);
        side.prisoner = side.prisoner | square.when(kind != Kind::Soldier);
    }

    /// The piece on a square, named from White's side.
    pub(super) fn at(&self, size: Size, square: Square) -> Option<(Player, Kind)> {
        let square =
            size.contains(square).then(|| W::only(W::bit(self.player.view(size, square))))?;
        Player::BOTH.into_iter().find_map(|player| {
            let side = self.side(player);
            let sets = [side.soldiers(), side.captive(), side.freed()];
            sets.iter().position(|&set| (set & square).any()).map(|index| (player, KINDS[index]))
        })
    }

    /// Hands the board to the other side; the phase and the turns played stay.
    #[inline(always)]
    pub(super) fn turn_over(&mut self, size: Size) {
        (self.ours, self.theirs) = (self.theirs.flip(size.ranks), self.ours.flip(size.ranks));
        self.player = self.player.opponent();
    }

    pub(super) fn mirror(&self, size: Size) -> Self {
        let set = |set: W| {
            let squares = set.bits().map(|bit| size.mirror(W::square(bit)));
            squares.fold(W::EMPTY, |set, square| set | W::only(W::bit(square)))
        };
        let side = |side: Side<W>| Side {
            fighters: set(side.fighters),
            prisoner: set(side.prisoner),
            ..side
        };
        Self { ours: side(self.ours), theirs: side(self.theirs), ..*self }
    }

    #[inline(always)]
    fn sets(&self) -> [W; 4] {
        [self.ours.fighters, self.ours.prisoner, self.theirs.fighters, self.theirs.prisoner]
    }

    /// All but the pieces, in one word.
    #[inline(always)]
    fn turn(&self) -> u64 {
        let turn = [self.player as u8, self.phase as u8, self.ours.clock.0, self.theirs.clock.0];
        u64::from(self.turns) << 32 | u64::from(u32::from_le_bytes(turn))
    }

    pub(super) fn hash(&self) -> u64 {
        rng::hash(self.sets().into_iter().flat_map(W::halves).chain([self.turn()]))
    }

    /// The turn, the low halves of the sets, and then their high halves.
    #[inline(always)]
    pub(super) fn pack(&self) -> Words {
        let mut words = Words::default();
        words[0] = self.turn();
        for (index, set) in self.sets().into_iter().enumerate() {
            [words[1 + index], words[5 + index]] = set.halves();
        }
        words
    }

    #[inline(always)]
    pub(super) fn unpack(words: &Words, board: W) -> Self {
        let [player, phase, our_clock, their_clock] = (words[0] as u32).to_le_bytes();
        let side = |first: usize, room: W, clock| Side {
            fighters: W::from_halves([words[first], words[first + 4]]) & room,
            prisoner: W::from_halves([words[first + 1], words[first + 5]]) & room,
            clock: Clock(clock),
        };
        let ours = side(1, board, our_clock);
        Self {
            ours,
            theirs: side(3, board & !ours.all(), their_clock),
            turns: (words[0] >> 32) as u32,
            player: if player == 0 { Player::White } else { Player::Black },
            phase: match phase {
                0 => Phase::Place,
                1 => Phase::Move,
                _ => Phase::After,
            },
        }
    }
}
