import os
import shutil

STAY_OFF_THE_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP agw.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def launch(browser_type, *flags):
    chromium = shutil.which(os.environ.get("AGW_TEST_CHROMIUM", "chromium"))
    if chromium is None:
        raise FileNotFoundError("Chromium was not found. Put it on PATH, or name it in AGW_TEST_CHROMIUM.")
    return browser_type.launch(executable_path=chromium, args=[*STAY_OFF_THE_NETWORK, *flags])
