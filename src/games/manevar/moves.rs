//! Manevar's legal actions, generated for all pieces at once.
//!
//! Each plane of the action space is one displacement. The generator walks whole sets of pieces
//! outward a step at a time and notes, for each plane, the squares on which an action lands.

use super::Manevar;
use super::encoding::{ACTION_PLANES, Action, BENT, DIAGONAL_REACH, DIAGONALS, END, SACRIFICE};
use super::encoding::{STRAIGHT_REACH, sideways};
use super::position::{Army, Position, Progress, Sides};
use crate::board::cpu::{Cpu, ON_GPU, compiled_for};
use crate::board::{DIAGONAL, Direction, EAST, Lanes, NORTH, SOUTH, STRAIGHT, WEST, Wide};

/// Each kind's count (M2) times the most actions that one such piece can have.
pub(super) const MAX_LEGAL_ACTIONS: usize = 4 + 9 * 4 + 11 * 10 + 4 * (28 + 35 + 18 + 26);

/// Repeats a statement for each of four directions, so that each is a constant.
macro_rules! each_direction {
    (|$index:ident| $body:expr) => {
        each_direction!($index, $body, 0 1 2 3)
    };
    ($index:ident, $body:expr, $($value:literal)*) => {$({
        let $index: u8 = $value;
        $body;
    })*};
}

#[cfg(not(target_os = "cuda"))]
pub(super) use each_direction;

/// The words of a plane: those of a [`Wide`], and on a CPU one more, to fill a register.
const WORDS: usize = if ON_GPU { 3 } else { 4 };

/// The planes that hold an action, ascending, each with the squares on which its actions land.
#[cfg_attr(not(target_os = "cuda"), repr(C, align(32)))]
pub(crate) struct Legal {
    targets: [[u64; WORDS]; ACTION_PLANES],
    planes: [u8; ACTION_PLANES],
    len: usize,
}

impl Default for Legal {
    fn default() -> Self {
        Self { targets: [[0; WORDS]; ACTION_PLANES], planes: [0; ACTION_PLANES], len: 0 }
    }
}

impl Legal {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub(super) fn add_end(&mut self) {
        let mut writer = Writer { len: self.len, legal: self };
        writer.add(END, Wide::only(0));
        self.len = writer.len;
    }

    #[inline(always)]
    pub(super) fn planes(&self) -> impl Iterator<Item = (u8, Wide)> {
        let planes = self.planes.iter().zip(&self.targets[..self.len]);
        planes.map(|(&plane, &[a, b, c, ..])| (plane, Wide([a, b, c])))
    }

    /// [`Legal::planes`] in whole registers.
    #[inline(always)]
    pub(super) fn words(&self) -> impl Iterator<Item = (u8, [u64; 4])> {
        let whole = |words: &[u64; WORDS]| words[..].try_into().expect("a GPU makes no lists");
        self.planes.iter().copied().zip(self.targets[..self.len].iter().map(whole))
    }

    /// The actions that land on some squares.
    #[inline(always)]
    pub(super) fn onto(&self, squares: Wide) -> impl Iterator<Item = Action> {
        let actions = move |(plane, targets): (u8, Wide)| {
            (targets & squares).bits().map(move |to| Action { plane, to })
        };
        self.planes().flat_map(actions)
    }

    /// Fills `actions` with those of [`Legal::onto`] after the first `skipped`, and counts them.
    #[inline(never)]
    pub(super) fn copy_onto(&self, squares: Wide, skipped: usize, actions: &mut [Action]) -> usize {
        let mut seen = 0usize;
        for (plane, targets) in self.planes() {
            for to in (targets & squares).bits() {
                match seen.checked_sub(skipped).map(|at| actions.get_mut(at)) {
                    Some(Some(action)) => *action = Action { plane, to },
                    Some(None) => return actions.len(),
                    None => {}
                }
                seen += 1;
            }
        }
        seen - skipped
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        let mut count = 0;
        for (_, targets) in self.planes() {
            count += targets.count();
        }
        count as usize
    }

    /// The action numbered `choose(count)`, in the order of ids.
    #[inline(always)]
    pub(super) fn choose(&self, cpu: impl Cpu, choose: impl FnOnce(usize) -> usize) -> Action {
        // For each plane, the number of actions up to its end.
        let mut ends = [i16::MAX; ACTION_PLANES.next_multiple_of(16)];
        let mut count = 0;
        for (end, (_, targets)) in ends.iter_mut().zip(self.planes()) {
            count += targets.count();
            *end = count as i16;
        }
        let n = choose(count as usize) as i16;
        let mut index = 0u16;
        for end in ends {
            index += u16::from(end <= n);
        }
        let index = usize::from(index);
        let words = &self.targets[index];
        let (first, second) = (words[0].count_ones(), words[1].count_ones());
        let starts = [0, first, first + second];
        let n = starts[2] + words[2].count_ones() - (ends[index] - n) as u32;
        let word = usize::from(n >= starts[1]) + usize::from(n >= starts[2]);
        let to = word as u32 * 64 + cpu.nth_bit(words[word], n - starts[word]);
        Action { plane: self.planes[index], to: to as u8 }
    }
}

/// Appends to a [`Legal`], with its length in a register.
struct Writer<'a> {
    legal: &'a mut Legal,
    len: usize,
}

impl Writer<'_> {
    /// A CPU writes an empty plane too, then overwrites it: a branch here would be a coin toss.
    #[inline(always)]
    fn add(&mut self, plane: u8, targets: impl Lanes) {
        if ON_GPU && targets.is_empty() {
            return;
        }
        self.legal.targets[self.len].copy_from_slice(&targets.words()[..WORDS]);
        self.legal.planes[self.len] = plane;
        self.len += usize::from(!targets.is_empty());
    }
}

/// Who may act, and how.
#[derive(Clone, Copy)]
pub(super) struct Orders {
    /// Our pieces that may move.
    pub movers: Wide,
    /// Whether those may also capture.
    pub captures: bool,
    /// Whether any of our archers may shoot.
    pub shots: bool,
}

impl Orders {
    /// The first action of a turn.
    pub const ANY: Self = Self { movers: Wide::BOARD, captures: true, shots: true };

    pub const fn moves(movers: Wide) -> Self {
        Self { movers, captures: false, shots: false }
    }
}

/// The pieces that act, and the squares that each kind may pass or land on.
struct Field<L> {
    movers: Army<L>,
    empty: L,
    /// M3, M7: what heavy cavalry passes after its first square.
    cavalry_way: L,
    /// M11: what a range passes.
    arrow_way: L,
    shooting_archers: L,
    shooting_horse_archers: L,
    /// M11: enemies that are not heavy.
    shot_at: L,
    /// M14: for a piece that never takes a heavy one.
    plain: L,
    /// M12, M14: for a heavy piece.
    heavy: L,
    /// M14, M15: for light cavalry.
    light: L,
    /// The same for light infantry.
    infantry: L,
    /// The same from an adjacent square, where the attacker is no helper of its own.
    infantry_adjacent: L,
    /// M8: for light cavalry that goes straight.
    light_cavalry_straight: L,
    /// M7, M14: for a charge.
    charged: L,
}

impl Manevar {
    /// The legal actions other than `end`, M19 to M23 aside.
    #[inline(always)]
    pub(super) fn actions(&self, cpu: impl Cpu, position: &Position, legal: &mut Legal) {
        let orders = match position.progress {
            Progress::Start => Orders::ANY,
            Progress::MovedOne(first) => Orders::moves(Wide::BOARD - Wide::only(first)),
            Progress::MovedTwo(first, second) => {
                let third = position.group(first).third(position.group(second));
                Orders::moves(third.map_or(Wide::EMPTY, |third| position.sides().ours.group(third)))
            }
            Progress::Captured => Orders { shots: true, ..Orders::moves(Wide::EMPTY) },
            Progress::Owes(square) => {
                let mut writer = Writer { legal, len: 0 };
                let helpers = position.sides().ours.helpers();
                writer.add(SACRIFICE, helpers & Wide::only(square).adjacent());
                legal.len = writer.len;
                return;
            }
        };
        self.actions_under(cpu, position, &orders, legal);
    }

    /// The moves, captures and shots that `orders` permit on this board.
    #[inline(never)]
    pub(super) fn actions_under(
        &self,
        cpu: impl Cpu,
        position: &Position,
        orders: &Orders,
        legal: &mut Legal,
    ) {
        compiled_for!(cpu, {
            let field = self.field(cpu, position, orders);
            let mut writer = Writer { legal, len: 0 };
            each_direction!(|index| field.straight(index, &mut writer));
            each_direction!(|index| field.diagonal(index, &mut writer));
            if !field.movers.heavy_cavalry.is_empty() {
                each_direction!(|index| field.bent(index, &mut writer));
            }
            legal.len = writer.len;
        });
    }

    /// M9, M10: the squares in an army's range. See [`Lanes::step`] about the edge.
    #[inline(always)]
    pub(super) fn range<L: Lanes>(&self, army: &Army<L>, sides: &Sides<L>) -> L {
        #[inline(always)]
        fn onward<L: Lanes>(front: L, direction: Direction, way: Option<L>) -> L {
            match way {
                Some(way) => (front & way).step(direction),
                None => front.step(direction),
            }
        }
        let mut way = self.arrows_blocked.then_some(sides.empty);
        if ON_GPU {
            // There a mask costs less than a branch at every step.
            way = way.or(Some(sides.empty | sides.ours.all | sides.theirs.all));
        }
        let mut range = army.all & sides.empty; // No squares.
        each_direction!(|index| {
            let (straight, diagonal) = (STRAIGHT[usize::from(index)], DIAGONAL[usize::from(index)]);
            let two = onward(army.archers.step(straight), straight, way);
            let three = onward(two, straight, way);
            let one = army.horse_archers.step(diagonal);
            range = range | two | three | onward(three, straight, way);
            range = range | one | onward(one, diagonal, way);
        });
        range
    }

    #[inline(always)]
    fn field<C: Cpu>(&self, cpu: C, position: &Position, orders: &Orders) -> Field<C::Lanes> {
        let sides = position.sides_in(cpu);
        let (ours, theirs, empty) = (&sides.ours, &sides.theirs, sides.empty);
        let (board, none) = (cpu.load(Wide::BOARD), cpu.load(Wide::EMPTY));
        let engaged = sides.engaged();
        let movers = cpu.load(orders.movers) - engaged;
        let prey = if orders.captures { theirs.all } else { none };
        let plain = empty | (prey - theirs.heavy());

        // An engaged target has a heavy piece of ours beside it, which is a helper. So M14 and
        // M15 come to the same: some helper other than the attacker is adjacent.
        let helpers = ours.helpers();
        let (north, south) = (helpers.step(NORTH), helpers.step(SOUTH));
        let (east, west) = (helpers.step(EAST), helpers.step(WEST));
        let twice = (north & south) | (east & west) | ((north | south) & (east | west));
        let light = plain | (prey & (north | south | east | west));
        let unpaid = if self.infantry_pays { none } else { theirs.heavy() - engaged };

        Field {
            movers: Army {
                all: ours.all & movers,
                leader: ours.leader & movers,
                heavy_infantry: ours.heavy_infantry & movers,
                light_infantry: ours.light_infantry & movers,
                heavy_cavalry: ours.heavy_cavalry & movers,
                light_cavalry: ours.light_cavalry & movers,
                archers: ours.archers & movers,
                horse_archers: ours.horse_archers & movers,
            },
            empty,
            cavalry_way: if self.cavalry_jumps { board } else { empty },
            arrow_way: if self.arrows_blocked { empty } else { board },
            shooting_archers: ours.archers,
            shooting_horse_archers: ours.horse_archers,
            shot_at: if orders.shots { theirs.all - theirs.heavy() } else { none },
            plain,
            heavy: plain - self.range(theirs, &sides),
            light,
            infantry: light - unpaid,
            infantry_adjacent: (plain | (prey & twice)) - unpaid,
            light_cavalry_straight: light - theirs.heavy_cavalry,
            charged: if self.charge_needs_help { prey & light } else { prey },
        }
    }
}

impl<L: Lanes> Field<L> {
    #[inline(always)]
    fn straight(&self, index: u8, writer: &mut Writer) {
        let (direction, plane) = (STRAIGHT[usize::from(index)], index * STRAIGHT_REACH);
        let (movers, empty) = (&self.movers, self.empty);

        // M4, M5, M6, M9, M10
        let heavy = if direction == SOUTH { movers.leader } else { movers.heavy() };
        let infantry = movers.light_infantry.step(direction);
        let one = (heavy.step(direction) & self.heavy)
            | (infantry & self.infantry_adjacent)
            | ((movers.archers | movers.horse_archers).step(direction) & empty);
        writer.add(plane, one);

        // M5 to M9
        let mut walkers = movers.archers.step(direction) & empty;
        let mut two = (infantry & empty).step(direction) & self.infantry;
        walkers = walkers.step(direction) & empty;
        if direction == NORTH {
            let open = self.heavy & empty;
            two = two | ((movers.heavy_infantry.step(NORTH) & open).step(NORTH) & open);
        }
        let mut light = (movers.light_cavalry.step(direction) & empty).step(direction);
        let mut heavy = (movers.heavy_cavalry.step(direction) & empty).step(direction);
        let mut arrows = (self.shooting_archers.step(direction) & self.arrow_way).step(direction);
        let lands = self.light_cavalry_straight;
        let far = (light & lands) | (heavy & self.plain) | (arrows & self.shot_at);
        writer.add(plane + 1, two | walkers | far);
        for (offset, cavalry_lands) in [(2, self.plain), (3, self.charged)] {
            light = (light & empty).step(direction);
            heavy = (heavy & self.cavalry_way).step(direction);
            arrows = (arrows & self.arrow_way).step(direction);
            let far = (light & lands) | (heavy & cavalry_lands) | (arrows & self.shot_at);
            writer.add(plane + offset, far);
        }
        if movers.light_cavalry.is_empty() {
            return;
        }
        for offset in 4..STRAIGHT_REACH {
            light = (light & empty).step(direction);
            writer.add(plane + offset, light & lands);
        }
    }

    #[inline(always)]
    fn diagonal(&self, index: u8, writer: &mut Writer) {
        let (direction, plane) = (DIAGONAL[usize::from(index)], DIAGONALS + index * DIAGONAL_REACH);
        let (movers, empty) = (&self.movers, self.empty);

        // M8, M10
        let mut light = movers.light_cavalry.step(direction);
        let mut riders = movers.horse_archers.step(direction);
        let arrows = self.shooting_horse_archers.step(direction);
        let mut one = (light & self.light) | (riders & empty) | (arrows & self.shot_at);
        if direction.1 > 0 {
            // M6, M9
            one = one | (movers.light_infantry.step(direction) & self.infantry);
            one = one | (movers.archers.step(direction) & empty);
        }
        writer.add(plane, one);
        for offset in 1..4 {
            light = (light & empty).step(direction);
            riders = riders.step(direction);
            let mut targets = (light & self.light) | (riders & empty);
            if offset == 1 {
                targets = targets | ((arrows & self.arrow_way).step(direction) & self.shot_at);
            }
            writer.add(plane + offset, targets);
        }
        if movers.horse_archers.is_empty() {
            return;
        }
        for offset in 4..DIAGONAL_REACH {
            riders = riders.step(direction);
            writer.add(plane + offset, riders & empty);
        }
    }

    /// M7
    #[inline(always)]
    fn bent(&self, index: u8, writer: &mut Writer) {
        let (direction, plane) = (STRAIGHT[usize::from(index)], BENT + index * 4);
        let [left, right] = sideways(direction);
        let first = self.movers.heavy_cavalry.step(direction) & self.empty;
        let second = first.step(direction) & self.cavalry_way;
        let third = second.step(direction) & self.cavalry_way;
        writer.add(plane, second.step(left) & self.plain);
        writer.add(plane + 1, second.step(right) & self.plain);
        writer.add(plane + 2, third.step(left) & self.charged);
        writer.add(plane + 3, third.step(right) & self.charged);
    }
}
