using System;
using System.Linq;
using Outflank;
using static Check;

public static class BatchTests
{
    public static void ChosenGamesAreReplacedAndRestarted()
    {
        var rules = new Rules("manevar");
        using var batch = new Batch(rules, 3);
        using var state = new State(rules);
        state.Apply("f4-f6");
        var (row, counts, rows) = (state.ToPacked(), new int[3], new byte[3 * rules.PackedSize]);
        Equal(state.Position, State.FromPacked(rules, row).Position);
        batch.SetPositions(new[] { 2 }, row, new Outputs { LegalCounts = counts });
        Equal((rows.Length, state.LegalActions().Length), (batch.Positions(rows), counts[2]));
        Same(row, rows.Skip(2 * rules.PackedSize));
        batch.ResetMasked(new[] { false, false, true });
        Equal(batch.State(0).Position, batch.State(2).Position);
        Throws<ArgumentOutOfRangeException>(() => batch.SetPositions(new[] { -1 }, row));
        row[9] ^= 1;
        Throws<InvalidPositionException>(() => batch.SetPositions(new[] { 0 }, row));
        Throws<InvalidPositionException>(() => State.FromPacked(rules, row));
    }

    public static void APatchedMaskAndAStepThatOverlapsAgree()
    {
        var rules = new Rules("manevar");
        using var batch = new Batch(rules, 2, new BatchOptions { Seat = Seat.White, Borrow = true });
        using var twin = new Batch(rules, 2, new BatchOptions { Seat = Seat.White, Opponent = "greedy" });
        var (actions, lent, mask) = (new int[2], new sbyte[2 * rules.NumActions], new sbyte[2 * rules.NumActions]);
        Throws<ArgumentNullException>(() => batch.SetOpponent(null!));
        batch.SetOpponent("greedy");
        for (int step = 0; step < 20; step++)
        {
            twin.SampleActions(actions);
            batch.SampleActions(actions);
            twin.StepAsync(actions);
            batch.Step(actions, new Outputs { ActionMask = lent });
            Throws<OutflankException>(() => twin.State(0));
            twin.StepWait();
            twin.Observe(new Outputs { ActionMask = mask });
            Same(mask, lent);
        }
    }

    public static void EveryOutputMatchesASingleState()
    {
        const int Size = 3;
        var rules = new Rules("bayonet", "{\"turn_limit\": 60}");
        using var batch = new Batch(rules, Size, new BatchOptions { Seed = 1, Threads = 1 });
        var states = Enumerable.Range(0, Size).Select(batch.State).ToArray();
        var outputs = new Outputs
        {
            Observation = new byte[Size * rules.ObservationLen],
            ActionMask = new sbyte[Size * rules.NumActions],
            LegalActions = new short[Size * rules.MaxLegalActions],
            LegalCounts = new int[Size],
            Player = new sbyte[Size],
            Rewards = new float[Size * 2],
            Terminated = new bool[Size],
            Truncated = new bool[Size],
            Reason = new Reason[Size],
        };
        var (actions, endings, view) = (new int[Size], new Ending[Size], new byte[rules.ObservationLen]);
        var (finals, ids) = (new byte[Size * view.Length], new ushort[rules.MaxLegalActions]);
        int won = 0, cut = 0;
        for (int step = 0; step < 3000; step++)
        {
            batch.SampleActions(actions);
            batch.Step(actions, outputs);
            Equal(batch.Endings(endings) * view.Length, batch.FinalObservations(finals));
            for (int game = 0, ended = 0; game < Size; game++)
            {
                states[game].Apply(actions[game]);
                var outcome = states[game].Outcome;
                Equal((outcome?.Reason ?? Reason.None, outcome?.Truncated == false, outcome?.Truncated == true),
                    (outputs.Reason[game], outputs.Terminated[game], outputs.Truncated[game]));
                Equal(outcome?.Winner switch { Player.White => 1f, Player.Black => -1f, _ => 0f }, outputs.Rewards[game * 2]);
                if (outcome != null)
                {
                    _ = outcome.Value.Truncated ? cut++ : won++;
                    Equal((game, outcome), (endings[ended].Index, (Outcome?)endings[ended].Outcome));
                    Equal(states[game].Position, batch.FinalState(game).Position);
                    states[game].Observation(endings[ended].Viewer, view);
                    True(finals.AsSpan(ended++ * view.Length, view.Length).SequenceEqual(view));
                    states[game] = batch.State(game);
                }
                var legal = states[game].LegalActions();
                Equal((legal.Length, (int)states[game].Player), (outputs.LegalCounts[game], outputs.Player[game]));
                Equal<(int, int)>((legal[0], 1), (outputs.LegalActions[game * rules.MaxLegalActions], outputs.ActionMask[game * rules.NumActions + legal[0]]));
                True(ids.AsSpan(0, batch.LegalActions(game, ids)).SequenceEqual(legal));
                states[game].Observation(states[game].Player, view);
                True(outputs.Observation.Slice(game * view.Length, view.Length).SequenceEqual(view));
            }
        }
        True(won > 0 && cut > 0, "meeting both kinds of ending");
    }

    public static void CopiesAndSeedsRepeatABatch()
    {
        using var batch = new Batch(new Rules("bayonet"), 8, new BatchOptions { Seed = 5, Start = BatchStart.RandomPlacement, Seat = Seat.Black, Opponent = "greedy" });
        batch.Reset();
        using Batch copy = batch.Copy(), loaded = Batch.FromJson(batch.ToJson());
        Equal(Player.Black, batch.State(7).Player);
        Contains("greedy", batch.ToJson());
        var first = Sample(batch);
        batch.Reset(seed: 5);
        Array.ForEach(new[] { batch, copy, loaded }, other => Same(first, Sample(other)));
    }

    public static void AnotherThreadHurriesTheOpponent()
    {
        using var batch = new Batch(new Rules("bayonet"), 1, new BatchOptions { Seat = Seat.White, Opponent = Endless });
        Together(
            () => { while (batch.State(0).Pieces().Length < 14) batch.Step(Sample(batch)); },
            () => { System.Threading.Thread.Sleep(100); batch.Stopper.Stop(); });
        Equal(Player.White, batch.State(0).Player);
    }

    public static void BadStepsNameTheGameAndChangeNothing()
    {
        using var batch = new Batch(new Rules("bayonet"), 2, new BatchOptions { Positions = new[] { StateTests.Placed, StateTests.MayFree } });
        var actions = Sample(batch);
        Equal(1, Throws<IllegalActionException>(() => batch.Step(new[] { actions[0], actions[0] })).Index);
        Refused(Status.InvalidArgument, () => batch.Step(new int[3]));
        Refused(Status.BufferTooSmall, () => batch.Step(actions, new Outputs { Rewards = new float[3] }));
        Refused(Status.InvalidArgument, () => batch.State(2));
        Throws<ArgumentException>(() => batch.Step(actions, active: new bool[1]));
        Throws<ArgumentException>(() => batch.Observe(new Outputs { Observation = new byte[1], FloatObservation = new float[1] }));
        Throws<ArgumentOutOfRangeException>(() => new Batch(batch.Rules, -1));
        batch.Step(actions, active: new[] { false, true });
        Equal(StateTests.Placed, batch.State(0).Position);
        True(batch.State(1).Position != StateTests.MayFree);
    }

    public static void LogitsChooseActions()
    {
        using var batch = new Batch(new Rules("manevar"), 1);
        var (logits, actions, logProbs) = (new float[batch.Rules.NumActions], new int[1], new float[1]);
        int best = batch.State(0).ActionId("f4-f6");
        logits[best] = 50;
        batch.SampleLogits(logits, actions, logProbs);
        True(actions[0] == best && logProbs[0] > -1e-3);
        Throws<OutflankException>(() => batch.SampleLogits(logits, actions, Span<float>.Empty));
    }

    public static void ATreeSearchFindsAWin()
    {
        using var state = new State("bayonet", "1ss1sss1/8/8/8/8/8/F2S4/1SSpSSS1 w move 5 - 9");
        var rules = state.Rules;
        using var search = new TreeSearch(rules, 2, "{\"algorithm\": \"puct\", \"simulations\": 300}");
        Contains("300", search.Options);
        True(search.MemoryBound > 0);
        search.Reset(seed: 1);
        search.Begin(state, state);
        var (observations, logits, values) = (new float[2 * rules.ObservationLen], new float[2 * rules.MaxLegalActions], new float[2]);
        for (int pending; (pending = search.Pending) > 0;)
        {
            search.Leaves(new Outputs { FloatObservation = observations });
            search.Submit(logits.AsSpan(0, pending * rules.MaxLegalActions), values.AsSpan(0, pending), Logits.Legal);
        }
        int row = rules.MaxLegalActions, win = state.ActionId("a2-a1"), at = Array.IndexOf(state.LegalActions(), (ushort)win);
        var results = new TreeResults
        {
            Actions = new int[2], Values = values, Policy = new float[2 * rules.NumActions],
            LegalActions = new short[2 * row], LegalPolicy = new float[2 * row], LegalVisits = new int[2 * row],
        };
        search.Results(results);
        Equal((2, win, results.Policy[win]), (search.NumRoots, results.LegalActions[row + at], results.LegalPolicy[at]));
        True(observations.Any(value => value > 0) && values[1] > 0.5 && results.LegalVisits[at] > 150 && results.Policy[win] > 0.5);

        using var batch = new Batch(rules, 1);
        search.Begin(batch);
        Equal(0, Throws<OutflankException>(() => search.Submit(new float[rules.NumActions], new[] { float.NaN })).Index);
    }

    public static void AnAgentLabelsABatchThatRecordsAndTreesHaveBudgets()
    {
        var rules = new Rules("bayonet");
        using var batch = new Batch(rules, 2, new BatchOptions { Record = true });
        using var agent = new Agent("greedy");
        var (actions, values) = (new int[2], new float[8]);
        agent.ChooseBatch(batch, actions, values);
        batch.Step(actions);
        Equal(actions[1], batch.State(1).History().Single());

        using var search = new TreeSearch(rules, 2, "{\"simulations\": 8, \"leaves_per_tree\": 4, \"pad\": true}");
        var (roots, trees, row) = (new byte[2 * rules.PackedSize], new int[8], rules.MaxLegalActions);
        batch.Positions(roots);
        search.BeginPacked(roots);
        search.BeginPacked(roots, new[] { 8, 3 });
        Equal((8, 8, 1, -1), (search.NumLeaves, search.LeafTrees(trees), trees[1], trees[2]));
        while (search.Pending > 0)
        {
            search.Submit(new float[8 * row], Enumerable.Repeat(0.5f, 8).ToArray(), Logits.Legal);
        }
        var (visits, q) = (new int[2 * row], new float[2 * row]);
        search.Results(new TreeResults { LegalVisits = visits, LegalQ = q });
        Equal((8, 3, 0.5f), (visits.Take(row).Sum(), visits.Skip(row).Sum(), q[0]));
    }

    private static int[] Sample(Batch batch)
    {
        var actions = new int[batch.NumGames];
        batch.SampleActions(actions);
        return actions;
    }
}
