using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Outflank;
using static Check;

public static class AgentTests
{
    private static readonly Limits Brief = new Limits { Depth = 2 };

    public static void ChoicesFollowFromTheSeedOnAnyThread()
    {
        foreach (string spec in new[] { "random", "greedy", "mcts:simulations=20", "alphabeta:level=2" })
        {
            using var state = new State("bayonet", StateTests.Placed);
            using Agent agent = new Agent(spec, seed: 3), copy = agent.Copy();
            Equal(spec, copy.Spec);
            for (int step = 0; step < 10 && state.Outcome == null; step++)
            {
                int action = agent.Choose(state).Action;
                Equal(action, copy.ChooseAsync(state).Result.Action);
                state.Apply(action);
            }
        }
    }

    public static void AgentsWithoutASeedDiffer()
    {
        using var state = new State("manevar");
        True(Enumerable.Range(0, 20).Select(_ => new Agent("random").Choose(state).Action).Distinct().Count() > 1);
    }

    public static void BadSpecsAndFinishedGamesAreRefused()
    {
        Contains("oracle", Throws<OutflankException>(() => new Agent("oracle")).Message);
        using var state = new State("bayonet");
        using var agent = new Agent("random");
        state.PlayRandomly(seed: 0);
        Refused(Status.InvalidArgument, () => agent.ChooseAsync(state).GetAwaiter().GetResult());
    }

    public static void TheStateIsTheCallersWhileTheAgentThinks()
    {
        using var agent = new Agent(Endless);
        using State state = new State("manevar"), start = state.Copy();
        var thinking = Running(agent.ChooseAsync(state));
        state.Apply("f4-f6");
        state.Dispose();
        agent.Stopper.Stop();
        True(thinking.Result.Stopped && start.Explain(thinking.Result.Action).Legal);
    }

    public static void ATokenCancelsItsOwnChoiceAlone()
    {
        using var agent = new Agent(Endless);
        using var state = new State("manevar");
        using CancellationTokenSource first = new CancellationTokenSource(), second = new CancellationTokenSource();
        var thinking = Running(agent.ChooseAsync(state, default, first.Token));
        var waiting = Running(agent.ChooseAsync(state, default, second.Token));
        second.Cancel();
        Eventually(() => waiting.IsCanceled);
        Running(thinking);
        first.Cancel();
        Eventually(() => thinking.IsCanceled);
        Equal(first.Token, Throws<OperationCanceledException>(() => agent.Choose(state, default, first.Token)).CancellationToken);
        var choice = agent.Choose(state, Brief);
        True(!choice.Stopped && choice.Depth == 2 && choice.Nodes > 0 && Math.Abs(choice.Value) <= 1);
    }

    public static void ALateCancellationNeverStopsTheNextChoice()
    {
        using var agent = new Agent(Endless);
        using var state = new State("bayonet", StateTests.Placed);
        for (int round = 0; round < 200; round++)
        {
            using var source = new CancellationTokenSource();
            var thinking = agent.ChooseAsync(state, Brief, source.Token);
            Thread.SpinWait(round * 50);
            source.Cancel();
            Task.WaitAny(thinking);
            True(!thinking.IsFaulted && !agent.Choose(state, Brief).Stopped);
        }
    }

    public static void DisposingCancelsEveryChoice()
    {
        var agent = new Agent(Endless);
        using var state = new State("manevar");
        Task<Choice> thinking = Running(agent.ChooseAsync(state)), waiting = agent.ChooseAsync(state);
        Together(agent.Dispose, agent.Dispose);
        Eventually(() => thinking.IsCanceled && waiting.IsCanceled);
        Throws<ObjectDisposedException>(() => agent.ChooseAsync(state));
        Throws<ObjectDisposedException>(agent.Stopper.Stop);
    }

    private static Task<Choice> Running(Task<Choice> task)
    {
        True(!task.Wait(250), "still thinking");
        return task;
    }
}
