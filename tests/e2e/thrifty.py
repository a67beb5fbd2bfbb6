"""A browser without the work that no test looks at, which would take a third of the suite's time."""

from citelens_build import driver
from citelens_build.paths import UNPACKED

# The address bar's popups are pages, drawn for each browser and tab.
_IDLE = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess")
# Only the last --disable-features counts, so Playwright's are named again.
_PLAYWRIGHTS = (
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
)
_FLAGS = (
    f"--disable-features={','.join(_IDLE + _PLAYWRIGHTS)}",
    "--animation-duration-scale=0",
    "--js-flags=--wasm-tiering-budget=400000000",  # short-lived workers gain nothing by optimised code
)


def launch(playwright, extension=UNPACKED, flags=(), profile=None):
    return driver.launch(playwright, extension, (*_FLAGS, *flags), profile)


def keep_warm(started):
    """While one page holds Python's compiled module, the extension's other pages share its process and its code."""
    page = started.context.pages[0]
    page.goto(started.address("manifest.json"))
    page.evaluate("WebAssembly.compileStreaming(fetch('pyodide/pyodide.asm.wasm')).then((x) => void (self.kept = x))")
