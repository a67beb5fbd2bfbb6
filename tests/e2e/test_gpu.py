"""The local models on WebGPU, as SwiftShader emulates it, and their return to the processor."""

from itertools import count

import pytest

import tiny_models
from citelens_build.paths import UNPACKED
from e2e import checking
from e2e.chat import expect
from e2e.judges import back, built_with, model_worker, show, start, take_folder
from e2e.thrifty import launch

pytestmark = pytest.mark.models  # not for a download, but for the minutes that emulation takes

_lengths = count()
FLAGS = ("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-unsafe-swiftshader")
WORKER = "models-worker.js"
COUNTED = """self.submitted = 0;
const { submit } = GPUQueue.prototype;
GPUQueue.prototype.submit = function (work) { self.submitted++; return submit.call(this, work); };
"""
REAL = "Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: false });"
FAST = "performance.now = () => 0;"
SLOW = "performance.now = () => self.submitted;"
WRONG = "GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};"
BROKEN = "GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error('No device'));"
LOST = "void (GPUBuffer.prototype.mapAsync = () => Promise.reject(new DOMException('Lost', 'AbortError')))"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_models.make(tmp_path_factory.mktemp("hub"))


@pytest.fixture(scope="module")
def built(tiny, tmp_path_factory):
    return built_with(tiny, tmp_path_factory.mktemp("built") / "extension")


@pytest.fixture(scope="module")
def browser(playwright, source_site, built):
    with launch(playwright, built, (*checking.flags(source_site), *FLAGS)) as started:
        yield started


@pytest.fixture
def start_with(web, tiny, built):
    """Starts the models' worker, with a script that runs ahead of it."""

    def started(script):
        (built / WORKER).write_text(COUNTED + script + (UNPACKED / WORKER).read_text("utf-8"), "utf-8")
        panel = show(web)
        if not panel.evaluate("navigator.gpu?.requestAdapter().then(Boolean)"):
            pytest.skip("this browser emulates no GPU")
        expect(take_folder(panel, tiny[0].folder.parent)).to_contain_text("They are in this browser")
        back(panel)
        return judge(web)

    yield started
    web.driver.background.evaluate("new Promise((done) => (indexedDB.deleteDatabase('models').onsuccess = done))")


def judge(web):
    """The worker that has judged a new claim."""
    panel = show(web, claims=[(f"The drug worsened {'bad ' * next(_lengths)}headaches.", "/drug")])
    start(panel)
    # SwiftShader compiles slowly.
    expect(panel.locator(".outcome")).to_contain_text("1 of 1 verdict is by the local models", timeout=180_000)
    return model_worker(panel)


def uses_gpu(web, worker):
    before = worker.evaluate("submitted")
    assert judge(web) is worker
    return worker.evaluate("submitted") > before


def test_a_gpu_that_agrees_is_used_until_it_is_lost(web, start_with):
    worker = start_with(REAL + FAST)
    assert uses_gpu(web, worker)
    worker.evaluate(LOST)
    assert judge(web).evaluate("submitted") == 0


@pytest.mark.parametrize(
    "script", [FAST, REAL + SLOW, REAL + FAST + WRONG, REAL + BROKEN], ids=["emulated", "slow", "wrong", "broken"]
)
def test_the_processor_stands_in_for_any_other(web, start_with, script):
    assert not uses_gpu(web, start_with(script))
