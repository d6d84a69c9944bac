"""Registering our filters and metric functions with lmms-eval, for users' own YAML tasks."""

from __future__ import annotations

from punsuite.tasks import filters, metric_functions


def register() -> None:
    # lmms-eval's own `register_filter` fills a registry that tasks never read.
    from lmms_eval.api.registry import AGGREGATION_REGISTRY, register_aggregation, register_metric
    from lmms_eval.filters import FILTER_REGISTRY

    if "vpun_mean" in AGGREGATION_REGISTRY:
        return
    FILTER_REGISTRY.update(filters.FILTERS)
    register_aggregation("vpun_mean")(metric_functions.mean_of_scored)
    for name, function in metric_functions.METRICS.items():
        register_metric(metric=name, higher_is_better=True, aggregation="vpun_mean")(function)
