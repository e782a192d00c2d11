use std::collections::HashSet;

use super::*;
use crate::base::rng::Rng;
use crate::search::Agent;
use crate::{ErrorKind, GameKind, Outcome, Player, Reason, Rules};

struct Script(fn(&State) -> Result<u16, Fault>);

impl Contestant for Script {
    fn choose(&mut self, state: &State, _: &mut dyn FnMut() -> bool) -> Result<u16, Fault> {
        self.0(state)
    }
}

fn agent(spec: &str) -> Box<dyn Contestant> {
    Box::new(Agent::new(spec, 0).unwrap())
}

fn run(
    rules: impl Into<Rules>,
    options: Options,
    tables: usize,
    table: impl Fn() -> Table<'static>,
) -> Result<(Report, Vec<Game>)> {
    let (mut tables, mut games) = ((0..tables).map(|_| table()).collect::<Vec<_>>(), Vec::new());
    let each = &mut |game| games.push(game);
    let report = play(&State::new(rules), &options, &mut tables, each, &mut || false)?;
    Ok((report, games))
}

fn pairs(pairs: u64) -> Options {
    Options { pairs, ..Options::default() }
}

fn randoms() -> Table<'static> {
    [agent("random"), agent("random")]
}

#[test]
fn pairs_share_an_opening_and_swap_colours() {
    for game in [GameKind::Bayonet, GameKind::Manevar] {
        let (report, games) = run(game, pairs(12), 1, randoms).unwrap();
        let opening = |game: &Game| game.state.history()[..game.opening_actions].to_vec();
        for (pair, index) in games.chunks(2).zip(0..) {
            assert_eq!([pair[0].pair, pair[1].pair], [index; 2]);
            assert_eq!([pair[0].first, pair[1].first], Player::BOTH);
            assert_eq!(opening(&pair[0]), opening(&pair[1]));
            assert_ne!(pair[0].state.history(), pair[1].state.history());
        }
        assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 12);

        let won_by = |side: &dyn Fn(&Game) -> Player| {
            games.iter().filter(|g| g.state.outcome().unwrap().winner == Some(side(g))).count()
                as u64
        };
        assert_eq!(report.wins, won_by(&|game| game.first));
        assert_eq!(report.losses, won_by(&|game| game.first.opponent()));
        assert_eq!(report.score.value, (2 * report.wins + report.draws) as f64 / 48.0);
        assert_eq!(report.tally.white_wins, won_by(&|_| Player::White));
        assert_eq!(report.tally.black_wins, won_by(&|_| Player::Black));
        let white = 2 * won_by(&|_| Player::White) + report.draws;
        assert_eq!(report.white_score.value, white as f64 / 48.0);
        assert_eq!(report.tally.endings.iter().map(|ending| ending.games).sum::<u64>(), 24);
        let turns = || games.iter().map(|game| u64::from(game.state.turns()));
        assert_eq!(Some(report.tally.turns.min), turns().min());
        assert_eq!(Some(report.tally.turns.max), turns().max());
        assert_eq!(report.tally.turns.mean, turns().sum::<u64>() as f64 / 24.0);
    }
}

#[test]
fn the_seed_alone_decides_a_match() {
    let histories = |seed, tables| {
        let table = || [agent("greedy"), agent("random")];
        let (report, games) =
            run(GameKind::Bayonet, Options { seed, ..pairs(9) }, tables, table).unwrap();
        (report, games.iter().map(|game| game.state.history().to_vec()).collect::<Vec<_>>())
    };
    assert_eq!(histories(1, 1), histories(1, 4));
    assert_eq!(histories(1, 1), histories(1, 12));
    assert_ne!(histories(1, 1).1, histories(2, 1).1);
}

#[test]
fn an_illegal_action_forfeits_with_its_rule() {
    let table = || [agent("random"), Box::new(Script(|state| Ok(state.action_id("end")?))) as _];
    let (report, games) = run(GameKind::Manevar, pairs(2), 1, table).unwrap();
    assert_eq!((report.wins, report.forfeits, report.pairs), (4, [0, 4], [0, 0, 0, 0, 2]));
    assert_eq!(report.elo.value, f64::INFINITY);
    assert_eq!(games[1].outcome, Some(Outcome::loss(Player::White, Reason::Forfeit)));
    assert!(games[1].forfeit.as_ref().unwrap().starts_with("end is illegal (M18)"));

    let table = || [Box::new(Script(|_| Ok(u16::MAX))) as _, agent("random")];
    assert_eq!(run(GameKind::Bayonet, pairs(1), 1, table).unwrap().0.forfeits, [2, 0]);
}

#[test]
fn an_abort_or_a_stop_leaves_whole_pairs() {
    for tables in [1, 3] {
        let table = || [agent("random"), Box::new(Script(|_| Err(Fault::Abort))) as _];
        let (report, games) = run(GameKind::Bayonet, pairs(u64::MAX), tables, table).unwrap();
        assert_eq!((report.tally.games, games.len(), report.interrupted), (0, 0, true));

        // This `stop` says so only once, in the middle of a search that would take a day.
        let table = |_| [agent("mcts:millis=86400000"), agent("random")];
        let (mut tables, mut asked) = ((0..tables).map(table).collect::<Vec<_>>(), 0..);
        let (start, stop) = (State::new(GameKind::Manevar), &mut || asked.next() == Some(2));
        let report = play(&start, &pairs(5), &mut tables, &mut drop, stop).unwrap();
        assert_eq!((report.tally.games, report.interrupted), (0, true));
    }
}

#[test]
fn a_game_that_is_cut_short_is_a_draw() {
    let options = Options { max_actions: 3, opening_turns: 0, ..pairs(2) };
    let (report, _) = run(GameKind::Bayonet, options, 1, randoms).unwrap();
    assert_eq!(report.tally.endings, [Ending { outcome: None, games: 4 }]);
    assert_eq!((report.draws, report.tally.actions.max, report.elo.value), (4, 3, 0.0));
}

#[test]
fn a_match_that_cannot_be_played_is_refused() {
    let short = Rules::new(GameKind::Manevar, [("turn_limit", 2)]).unwrap();
    let kind = |options, tables| run(short, options, tables, randoms).unwrap_err().kind();
    assert_eq!(kind(pairs(0), 1), ErrorKind::InvalidArgument);
    assert_eq!(kind(pairs(1), 0), ErrorKind::InvalidArgument);
    assert_eq!(kind(Options { opening_turns: 1001, ..pairs(1) }, 1), ErrorKind::Limit);
    for tables in [1, 2] {
        let error = run(short, pairs(9), tables, randoms).unwrap_err();
        assert!(error.to_string().contains("all ended the game"), "{error}");
    }
}

#[test]
fn intervals_respect_the_pairing() {
    let close = |a: f64, b: f64| assert!((a - b).abs() < 1e-3, "{a} is not {b}");
    // With every pair won or lost whole, it is Agresti and Coull's interval for 75 of 100.
    let swept = Estimate::of_pairs([25, 0, 0, 0, 75]);
    close(swept.low, 0.6564);
    close(swept.high, 0.8251);
    close(swept.to_elo().value, 190.849);
    // The same score, where the opening decides half of the pairs, is known better.
    let split = Estimate::of_pairs([0, 0, 50, 0, 50]);
    assert_eq!(split.value, swept.value);
    assert!(split.high - split.low < 0.7 * (swept.high - swept.low));
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let mut rng = Rng::new(0, 0);
    for weights in [[1, 1, 1, 1, 1], [1, 0, 8, 0, 2], [0, 0, 1, 1, 48], [1, 0, 0, 0, 9]] {
        let urn: Vec<_> = (0..5).flat_map(|halves| vec![halves; weights[halves]]).collect();
        let truth = urn.iter().sum::<usize>() as f64 / (4 * urn.len()) as f64;
        for size in [5, 30, 200] {
            let covers = |_: &usize| {
                let mut pairs = [0; 5];
                (0..size).for_each(|_| pairs[rng.pick(&urn)] += 1);
                let Estimate { low, high, .. } = Estimate::of_pairs(pairs);
                (low..=high).contains(&truth)
            };
            let covered = (0..2000).filter(covers).count();
            let least = if size == 5 { 1800 } else { 1870 };
            assert!(covered >= least, "{covered} of 2000 for {size} pairs of {weights:?}");
        }
    }
}
