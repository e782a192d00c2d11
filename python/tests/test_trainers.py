"""Other people's trainers learn for a moment, through games' ends and with no forfeit."""

import gymnasium
import numpy as np
import pytest

import outflank
import outflank.gymnasium

pytestmark = pytest.mark.frameworks

NAME = "outflank/BayonetMasked-v0"
# An illegal action would fail the test.
OPTIONS = {"on_illegal": "raise", "turn_limit": 6, "start": "random_placement"}
RULES = outflank.Rules("bayonet")
INPUTS = int(np.prod(RULES.observation_shape))
TURN_LIMIT = outflank.REASONS.index("turn_limit")


def torchrl_env(kind):
    from torchrl.envs import GymEnv, GymWrapper

    if kind == "GymEnv":
        return GymEnv(NAME, categorical_action_encoding=True, **OPTIONS)
    # The wrapper looks at it by one random action in each game.
    envs = gymnasium.make_vec(NAME, 4, autoreset_mode=kind, **OPTIONS | {"on_illegal": "forfeit"})
    return GymWrapper(envs, categorical_action_encoding=True)


@pytest.mark.parametrize("kind", ["GymEnv", "SameStep", "Disabled"])
def test_torchrl(kind):
    import torch
    from tensordict.nn import TensorDictModule as Module
    from tensordict.nn import TensorDictSequential
    from torchrl.collectors import Collector
    from torchrl.modules import MaskedCategorical, ProbabilisticActor
    from torchrl.objectives import ClipPPOLoss
    from torchrl.objectives.value import GAE

    def linear(outputs, name):
        layers = torch.nn.Sequential(torch.nn.Flatten(-3), torch.nn.Linear(INPUTS, outputs))
        return Module(layers, ["observation"], [name])

    torch.manual_seed(0)
    mask = Module(torch.Tensor.bool, ["action_mask"], ["mask"])
    actor = ProbabilisticActor(
        TensorDictSequential(linear(RULES.num_actions, "logits"), mask),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic, env = linear(1, "state_value"), torchrl_env(kind)
    env.set_seed(0)
    loss, advantage = ClipPPOLoss(actor, critic), GAE(gamma=0.99, lmbda=0.9, value_network=critic)
    optimizer, before = torch.optim.Adam(loss.parameters()), next(actor.parameters()).clone()
    turns, endings = RULES.planes.index("turns"), 0
    for batch in Collector(env, actor, frames_per_batch=64, total_frames=192):
        cut = batch["next", "truncated"].squeeze(-1)
        assert not batch["next", "terminated"].any()
        # An ending shows its own position, and not the next game's first.
        assert not batch["next", "action_mask"][cut].any()
        assert batch["next", "observation"][cut][:, turns].any()
        endings += cut.sum()
        losses = loss(advantage(batch).reshape(-1))
        optimizer.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"]).backward()
        optimizer.step()
    after = next(actor.parameters())
    assert (endings > 10, after.isfinite().all(), after.equal(before)) == (True, True, False)


def test_tianshou():
    import torch
    from tianshou.algorithm import DQN
    from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
    from tianshou.algorithm.optim import AdamOptimizerFactory
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv
    from tianshou.trainer import OffPolicyTrainerParams
    from tianshou.utils.net.common import Net

    def make():
        env = gymnasium.make(NAME, **OPTIONS)
        return gymnasium.wrappers.TransformObservation(
            env, lambda seen: {"obs": seen["observation"], "mask": seen["action_mask"]}, None
        )

    torch.manual_seed(0)
    network = Net(state_shape=RULES.observation_shape, action_shape=RULES.num_actions)
    policy = DiscreteQLearningPolicy(
        model=network, action_space=make().action_space, eps_training=0.5
    )
    algorithm, before = (
        DQN(policy=policy, optim=AdamOptimizerFactory()),
        next(network.parameters()).clone(),
    )
    buffer = VectorReplayBuffer(400, 2)
    collector = Collector(algorithm, DummyVectorEnv([make] * 2), buffer, exploration_noise=True)
    steps = {"max_epochs": 1, "epoch_num_steps": 200, "collection_step_num_env_steps": 20}
    algorithm.run_training(
        OffPolicyTrainerParams(training_collector=collector, batch_size=16, **steps)
    )
    reasons = buffer[buffer.sample_indices(0)].info.reason
    assert 10 < np.count_nonzero(reasons == TURN_LIMIT) < 50
    after = next(network.parameters())
    assert (after.isfinite().all(), after.equal(before)) == (True, False)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_numpy_to_torch(mode):
    import torch

    envs = gymnasium.make_vec(NAME, 4, autoreset_mode=mode, **OPTIONS)
    envs = gymnasium.wrappers.vector.NumpyToTorch(envs)
    (seen, _), endings = envs.reset(seed=0), 0
    for _ in range(30):
        seen, _, _, truncated, info = envs.step(seen["action_mask"].argmax(1))
        assert torch.equal(truncated, info["reason"] == TURN_LIMIT)
        endings += truncated.sum()
    assert endings > 4
