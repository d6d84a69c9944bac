import functools
import io

import numpy as np
import pytest
from PIL import Image

from tests.support.tiny_models import save_tiny


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a family's tiny checkpoint."""
    return functools.cache(lambda family: save_tiny(family, tmp_path_factory.mktemp(family)))


@pytest.fixture(scope="session")
def photos():
    """Of different shapes, so that they get different numbers of tiles and tokens."""
    random = np.random.default_rng(0)
    coarse = [Image.fromarray(random.integers(0, 256, (3, 3, 3), dtype=np.uint8)) for _ in range(3)]
    return [image.resize(size) for image, size in zip(coarse, [(60, 60), (120, 56), (56, 90)], strict=True)]


@pytest.fixture(scope="session")
def other_benchmark(tmp_path_factory, photos):
    """A folder with a stock YAML task that is not one of ours: five questions about PIL images."""
    import datasets

    folder = tmp_path_factory.mktemp("benchmark")
    files = [io.BytesIO() for _ in photos]
    for photo, file in zip(photos, files, strict=True):
        photo.save(file, "PNG")
    rows = [{"image": {"bytes": files[n % 3].getvalue()}, "question": f"q{n}", "answer": f"q{n}"} for n in range(5)]
    datasets.Dataset.from_list(rows).cast_column("image", datasets.Image()).to_parquet(folder / "rows.parquet")
    (folder / "hooks.py").write_text("def images(doc):\n    return [doc['image']]\n")
    (folder / "other.yaml").write_text(
        "task: other\ndataset_path: parquet\ntest_split: test\noutput_type: generate_until\n"
        f"dataset_kwargs: {{data_files: {{test: {folder / 'rows.parquet'}}}}}\n"
        "doc_to_visual: !function hooks.images\ndoc_to_text: question\ndoc_to_target: answer\n"
        "generation_kwargs: {max_new_tokens: 8}\n"
        "metric_list: [{metric: exact_match, aggregation: mean, higher_is_better: true}]\n"
    )
    return folder
