import numpy as np
import pytest
import torch

from nds3d_hub.transforms import NDSM, SDSM, Augment, Augmentation


def test_ndsm():
    image = torch.tensor([[9.0, 9, 9], [260, 249, torch.nan], [250, 250, 250]])[:, None]
    assert NDSM()(image)[:, 0].tolist() == [[9, 9, 9], [10, 0, 0]]
    sample = NDSM()({"image": image[None], "mask": torch.ones(1)})
    assert sample["image"].shape == (1, 2, 1, 3)
    assert "mask" in sample


def test_sdsm_is_per_window_and_has_a_floor():
    batch = torch.rand(2, 4, 16, 16, dtype=torch.float64) * 30 + 250
    batch[1, 3] = 250 + torch.rand(16, 16) / 100
    result = SDSM()({"image": batch})["image"]
    surface = batch[0, 3].numpy()
    np.testing.assert_allclose(result[0, 3], (surface - surface.mean()) / surface.std())
    assert result[1, 3].abs().max() < 0.02
    assert torch.equal(result[:, :3], batch[:, :3])


@pytest.fixture
def sample(town):
    image = np.concatenate([town.image[:3], (town.dsm - town.dtm).clip(0)[None]])
    return {
        "image": torch.tensor(image[:, 64:160, 64:160]),
        "mask": torch.tensor(town.labels[64:160, 64:160]).long(),
    }


def changed(sample, seed, classes=(), **settings):
    augment = Augment(Augmentation(**settings), bands=3, classes=classes)
    return augment(sample, np.random.default_rng(seed))


def test_quarter_turns_are_the_eight_symmetries_of_every_layer(sample):
    layers = torch.cat([sample["image"], sample["mask"][None]])
    symmetries = [view.rot90(k, (1, 2)) for view in (layers, layers.flip(2)) for k in range(4)]
    seen = set()
    for seed in range(40):
        result = changed(sample, seed, turn="quarter")
        moved = torch.cat([result["image"], result["mask"][None]])
        (match,) = [
            i for i, view in enumerate(symmetries) if torch.allclose(view, moved, atol=0.01)
        ]
        seen.add(match)
    assert len(seen) == 8


def test_turned_corners_are_unlabelled_and_height_follows_the_mask(sample):
    result = changed(sample, 0, turn="any", scale=(0.8, 0.8))
    assert result["mask"][0, 0] == 255
    assert not result["image"][:, 0, 0].any()
    assert result["image"][3][result["mask"] == 1].mean() > 4
    assert result["image"][3][result["mask"] == 0].mean() < 1


def test_colour_changes_leave_the_height_and_the_holes(sample):
    sample["image"][:, :8] = 0
    result = changed(sample, 1, colour=2, band_mix=1)["image"]
    assert (result[:3] - sample["image"][:3]).abs().mean() > 3
    assert 0 <= result[:3].min() <= result[:3].max() <= 255
    assert not result[:3, :7].any()
    torch.testing.assert_close(result[3], sample["image"][3], atol=1e-3, rtol=0)


def test_height_changes_leave_the_colours(sample):
    names = ("impervious surface", "building", "low vegetation")
    sample["image"][3] += 1
    result = changed(sample, 2, names, height_scale=0.5, flat_ground=1)["image"]
    torch.testing.assert_close(result[:3], sample["image"][:3], atol=0.01, rtol=0)
    assert result[3][sample["mask"] == 0].median() == 0
    factor = (result[3] / sample["image"][3])[sample["mask"] == 1].median()
    assert 0.02 < abs(factor.log()) <= 0.5


def test_dropping_the_image_and_the_canopy(sample):
    sample["mask"][:] = 0
    result = changed(sample, 3, ("tree",), image_dropout=1, bare_trees=1)["image"]
    assert result[:3].std() == 0
    assert result[3].max() <= sample["image"][3].max() / 2
