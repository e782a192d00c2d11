using System;
using Outflank;
using Outflank.Samples;
using static Check;

/// <summary>What a game does in every frame allocates nothing on the managed heap.</summary>
public static class GarbageTests
{
    public static void TheMeterSeesGarbage()
    {
        using var state = new State("bayonet");
        True(Garbage(() => state.LegalActions()) > 0);
    }

    public static void AStateMakesNone()
    {
        foreach (var state in new[] { new State("bayonet", StateTests.Placed), new State("manevar") })
        {
            var rules = state.Rules;
            var (ids, moves) = (new ushort[rules.MaxLegalActions], new Move[rules.MaxLegalActions]);
            var (pieces, squares) = (new Piece[rules.Files * rules.Ranks], new Square[rules.Files * rules.Ranks]);
            var (bytes, floats, mask) = (new byte[rules.ObservationLen], new float[rules.ObservationLen], new sbyte[rules.NumActions]);
            var first = state.LegalMoves()[0];
            string text = first.Text;
            Equal(0, Garbage(() =>
            {
                _ = (state.LegalActions(ids), state.LegalMoves(moves), state.Pieces(pieces), state.Targets(first.From.Value, squares));
                _ = (state.Engaged(squares), state.Covered(Player.White, squares), state.Threats(Player.Black, squares), state.Wires(stackalloc int[2]));
                _ = (state.Observation(Player.White, bytes), state.Observation(Player.Black, floats, true), state.ActionMask(mask));
                _ = (state.Player, state.Turns, state.Key, state.Outcome?.Winner, state.Clock(Player.White), state.PieceAt(first.From.Value)?.Letter);
                _ = (state.Action(state.ActionId(text)).To, state.Removed(first.Id, pieces), Square.Parse("a1") == squares[0]);
                state.Apply(first.Id);
                _ = (state.History(ids), state.HistoryMoves(moves), state.LastTurn(moves), state.Undo());
                state.Apply(text);
                state.Undo();
                state.Apply(first.From.Value, first.To.Value);
                state.Undo();
            }));
        }
    }

    public static void ABatchAndASearchMakeNone()
    {
        var rules = new Rules("bayonet");
        using var batch = new Batch(rules, 4);
        using var search = new TreeSearch(rules, 4, "{\"simulations\": 2}");
        var (actions, values, endings) = (new int[4], new float[4], new Ending[4]);
        var (observations, logits) = (new float[4 * rules.ObservationLen], new float[4 * rules.NumActions]);
        Equal(0, Garbage(() =>
        {
            var outputs = new Outputs { FloatObservation = observations };
            batch.SampleLogits(logits, actions, values);
            batch.SampleActions(actions);
            search.Begin(batch);
            for (int pending; (pending = search.Pending) > 0;)
            {
                search.Leaves(outputs);
                search.Submit(logits.AsSpan(0, pending * rules.NumActions), logits.AsSpan(0, pending));
            }
            search.Results(new TreeResults { Actions = actions });
            batch.Step(actions, outputs);
            _ = (batch.Endings(endings), batch.FinalObservations(observations));
            batch.Reset(outputs, seed: 1);
        }));
    }

    public static void TheSampleMakesNoneBetweenActions()
    {
        using var game = new BoardGame(new State("manevar"), new Agent("random"), Player.White);
        Equal(0, Garbage(() =>
        {
            game.Update();
            _ = (game.PieceAt(game.SquareAt(0, 0))?.Letter, game.MarkAt(game.SquareAt(1, 1)), game.Status, game.CanPress(ActionKind.End), game.CanUndo);
        }));
    }

    /// <summary>The bytes that 1,000 frames allocate, after the first.</summary>
    private static long Garbage(Action frame)
    {
        frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int count = 0; count < 1000; count++)
        {
            frame();
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
