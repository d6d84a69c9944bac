"""Back ends that reply from a script, in both of lmms-eval's request forms."""

from lmms_eval.api.model import lmms
from lmms_eval.evaluator import simple_evaluate
from lmms_eval.protocol import ChatMessages
from lmms_eval.tasks import TaskManager

from punsuite.harness import plugin
from punsuite.tasks.catalogue import TASK_FOLDER


class Scripted(lmms):
    """`script(doc, text, images)` gives the reply. Requests are read as stock back ends read them."""

    def __init__(self, script, *, chat=True):
        super().__init__()
        self.script, self.is_simple, self.asked = script, not chat, []

    def generate_until(self, requests):
        return [self._reply(*request.args) for request in requests]

    def _reply(self, text, second, third, doc_id, task, split):
        doc = self.task_dict[task][split][doc_id]
        if self.is_simple:
            settings, images = second, third(doc)
        else:
            chat = ChatMessages(messages=second(doc))
            settings, images, text = third, chat.extract_media()[0], chat.messages[-1].content[-1].text
        assert isinstance(settings, dict)
        self.asked.append((doc, text, images))
        return self.script(doc, text, images)

    def clean(self):
        pass

    def loglikelihood(self, requests):
        raise NotImplementedError

    generate_until_multi_round = loglikelihood


def evaluate(model, task, include_path=None, **flags):
    """What stock `lmms-eval --tasks TASK` does, without indexing its own two thousand tasks."""
    plugin.add_tasks()
    folders = [str(folder) for folder in (TASK_FOLDER, include_path) if folder]
    manager = TaskManager(include_path=folders, include_defaults=False)
    return simple_evaluate(model=model, tasks=[task], task_manager=manager, bootstrap_iters=0, **flags)


def samples_of(results, task):
    return {row["id"]: row["punsuite"] for row in results["samples"][task]}
