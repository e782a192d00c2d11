using System;
using System.Linq;
using System.Reflection;
using System.Threading;
using Outflank;
using static Check;

/// <summary>Misuse gives an exception or a right answer, and never a crash.</summary>
public static class ThreadTests
{
    public static void ThreadsThatShareAStateLoseNoAction()
    {
        using var state = new State(new Rules("manevar", "{\"mate\": \"off\"}"));
        int played = 0;
        void Play()
        {
            var legal = new ushort[state.Rules.MaxLegalActions];
            for (int step = 0; step < 20_000; step++)
            {
                try
                {
                    int count = state.LegalActions(legal);
                    if (count == 0 || step % 3 == 0)
                    {
                        state.Undo();
                        Interlocked.Decrement(ref played);
                    }
                    else
                    {
                        state.Apply(legal[step % count]);
                        Interlocked.Increment(ref played);
                    }
                }
                catch (OutflankException overtaken) when (overtaken.Status is Status.IllegalAction or Status.InvalidArgument)
                {
                }
            }
        }
        Together(Play, Play, () => Repeat(200, () => State.FromJson(state.ToJson()).Dispose()));
        Equal(played, state.History().Length);
        True(State.FromJson(state.ToJson()).SamePosition(state));
    }

    public static void EachThreadGetsItsOwnError()
    {
        using State one = new State("manevar"), other = new State("manevar");
        Together(
            () => Repeat(1000, () => Equal("M4", Throws<IllegalActionException>(() => one.Apply("g1-g3")).Rule)),
            () => Repeat(1000, () => Equal("M6", Throws<IllegalActionException>(() => one.Apply("f4-f8")).Rule)),
            () => Repeat(1000, () => True(one.SamePosition(other))),
            () => Repeat(1000, () => True(other.SamePosition(one))));
    }

    public static void DisposingWaitsForTheCallUnderWay()
    {
        var rules = new Rules("manevar");
        for (int round = 0; round < 50; round++)
        {
            var state = new State(rules);
            var batch = new Batch(rules, 512, new BatchOptions { Threads = 2 });
            Together(
                () => UntilDisposed(() => Equal(10143ul, state.Perft(2))),
                () => UntilDisposed(() => batch.Reset()),
                () => { Thread.Sleep(1); state.Dispose(); batch.Dispose(); },
                () => { Thread.Sleep(1); batch.Dispose(); state.Dispose(); });
        }
    }

    public static void EveryPropertyAndPlainMethodSurvivesDisposal()
    {
        var rules = new Rules("bayonet");
        var state = new State(rules);
        string[] remembered = { "Dispose", "ToString", "get_Rules", "get_NumGames", "get_Spec", "get_Stopper" };
        foreach (var owner in new IDisposable[] { state, new Batch(rules, 1), new Agent("random"), new TreeSearch(rules, 1) })
        {
            owner.Dispose();
            var methods = owner.GetType().GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
            foreach (var method in methods.Where(method => method.GetParameters().Length == 0 && !remembered.Contains(method.Name)))
            {
                Equal(typeof(ObjectDisposedException), Throws<TargetInvocationException>(() => method.Invoke(owner, null)).InnerException.GetType());
            }
        }
        Throws<ObjectDisposedException>(() => state.Apply(0));
        Throws<ObjectDisposedException>(() => state.LegalActions(new ushort[16]));
        Throws<ObjectDisposedException>(() => new Agent("random").Choose(state));
        Throws<ObjectDisposedException>(() => new TreeSearch(rules, 1).Begin(state));
        Equal("(disposed)", state.ToString());
    }

    public static void TheCollectorFreesNothingThatIsInUse()
    {
        bool done = false;
        Together(
            () => { try { Repeat(300, () => Equal(10143ul, new State("manevar").Perft(2))); } finally { Volatile.Write(ref done, true); } },
            () => { while (!Volatile.Read(ref done)) { GC.Collect(); GC.WaitForPendingFinalizers(); Thread.Sleep(1); } });
    }

    private static void Repeat(int times, Action action)
    {
        for (int count = 0; count < times; count++)
        {
            action();
        }
    }

    private static void UntilDisposed(Action action) => Throws<ObjectDisposedException>(() => Repeat(int.MaxValue, action));
}
