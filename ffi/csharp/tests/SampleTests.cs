using System;
using System.Collections.Generic;
using System.Linq;
using Outflank;
using Outflank.Samples;
using UnityEngine;
using static Check;

public static class SampleTests
{
    public static void ClicksPlayEveryKindOfActionToTheEndOfBothGames()
    {
        var played = new HashSet<ActionKind>();
        var random = new Random(1);
        var starts = new[]
        {
            ("bayonet", null), ("bayonet", StateTests.MayFree), ("manevar", null), ("manevar", StateTests.Owing),
        };
        foreach (var (name, position) in starts)
        {
            foreach (var person in new[] { Player.White, Player.Black })
            {
                var state = new State(new Rules(name, "{\"turn_limit\": 100}"), position);
                using var game = new BoardGame(state, new Agent("random", seed: 1), person);
                for (AwaitAgent(game); state.Outcome == null; AwaitAgent(game))
                {
                    var moves = state.LegalMoves();
                    var move = moves.Where(legal => !played.Contains(legal.Kind)).DefaultIfEmpty(moves[random.Next(moves.Length)]).Last();
                    Equal(person, state.Player);
                    int before = state.History().Length;
                    Enter(game, move);
                    Equal(move.Text, state.HistoryMoves()[before].Text);
                    played.Add(move.Kind);
                }
                Equal(state.ExplainOutcome().ToString(), game.Status);
            }
        }
        Same(Enum.GetValues(typeof(ActionKind)).Cast<ActionKind>(), played.OrderBy(kind => kind));
    }

    public static void AClickedPieceShowsItsTargetsAndARefusalItsRule()
    {
        var state = new State("manevar");
        using var game = new BoardGame(state, new Agent("random"), Player.White);
        game.Click(At("f4"));
        Listed("f4", Marked(game, Mark.Selected));
        Same(state.Targets(At("f4")), Marked(game, Mark.Target));
        game.Click(At("f8"));
        Contains("M6: ", game.Status);
        game.Press(ActionKind.End);
        game.Click(At("f4"));
        Listed("", Marked(game, Mark.Target));
        Equal(0, state.History().Length);
    }

    public static void UndoInterruptsTheAgent()
    {
        var state = new State("manevar");
        string start = state.Position;
        using var game = new BoardGame(state, new Agent(Endless), Player.White);
        Enter(game, state.Explain("f4-f6").Action.Value);
        game.Press(ActionKind.End);
        game.Update();
        game.Click(At("f9"));
        True(game.IsThinking && !Marked(game, Mark.Selected).Any());
        game.Undo();
        True(!game.IsThinking && game.CanPress(ActionKind.End));
        game.Undo();
        Equal((start, false), (state.Position, game.CanUndo));
    }

    public static void TheViewDrawsTheBoardAndPassesOnClicks()
    {
        // The stand-in's screen gives Bayonet squares of 100 pixels.
        var view = new BoardView { opponent = "greedy", person = Player.Black };
        Scene.Send(view, "OnEnable");
        Eventually(() =>
        {
            Scene.Frame(view);
            return Scene.Labels.Last().Text.Contains("place the Black soldier");
        });
        True(Scene.Labels.Count(label => label.Rect.y < 200) == 7, "White's pieces at the top");
        Equal(16, Scene.Fills.Count(fill => fill.Color.g == 0.7f && fill.Rect.y >= 600));
        Scene.Frame(view, (rect, _) => (rect.x, rect.y) == (200, 700));
        Listed("S", Scene.Labels.Where(label => (label.Rect.x, label.Rect.y) == (200, 700)).Select(label => label.Text));
        Scene.Frame(view, (_, text) => text == "Undo");
        Equal(7 + 1, Scene.Labels.Count);
        Scene.Frame(view, (_, text) => text == "Other game");
        Equal(74 + 1, Scene.Labels.Count);
        Scene.Send(view, "OnDisable");
        Scene.Frame(view);
        Equal(0, Scene.Fills.Count);
    }

    private static void AwaitAgent(BoardGame game)
    {
        Eventually(() =>
        {
            game.Update();
            return !game.IsThinking;
        });
    }

    private static void Enter(BoardGame game, Move move)
    {
        if (move.From is Square from)
        {
            game.Click(from);
        }
        if (move.To is Square to)
        {
            Equal(Mark.Target, game.MarkAt(to));
            game.Click(to);
        }
        else
        {
            game.Press(move.Kind);
        }
    }

    private static IEnumerable<Square> Marked(BoardGame game, Mark mark) =>
        Enumerable.Range(0, game.Files * game.Ranks).Select(at => new Square(at % game.Files, at / game.Files)).Where(square => game.MarkAt(square) == mark);
}
