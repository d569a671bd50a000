"""What `heartcore train ecg` trains. Every choice here was made on the validation fold."""

from dataclasses import dataclass

from heartcore.ecg.classifier.training.fitting import Schedule
from heartcore.ecg.classifier.training.networks import Network, resnet
from heartcore.ecg.classifier.views import BEAT, STRIP, View


@dataclass(frozen=True)
class Member:
    view: View
    widths: tuple[int, ...]
    schedule: Schedule
    seed_offset: int
    kernel: int = 5

    def network(self, outputs: int) -> Network:
        return resnet(self.widths, self.kernel, outputs, dropout=0.1)


@dataclass(frozen=True)
class Recipe:
    members: tuple[Member, ...]
    search_trials: int
    nasnet_epochs: float


_NARROW = (48, 64, 96, 128)

RECIPE = Recipe(
    members=(Member(STRIP, _NARROW, Schedule(20), 0), Member(BEAT, _NARROW, Schedule(16), 0)),
    search_trials=30,
    nasnet_epochs=14,
)
