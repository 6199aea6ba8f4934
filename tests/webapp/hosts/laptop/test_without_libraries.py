import subprocess
import sys

BLOCKED = ("numpy", "cv2", "scipy", "PIL", "pillow_heif", "onnxruntime", "waitress", "ifaddr")
PLAY = f"""
import pathlib, sys
sys.modules.update(dict.fromkeys({BLOCKED}))
from webapp import create_app
from tests.webapp.phone import Phone
phone = Phone.on_app(create_app(pathlib.Path(sys.argv[1]))).start_evening()
phone.play_round(Asha=5)
print(phone.totals())
phone.open(phone.table + "deck")
print(phone.text())
"""


def test_scores_are_kept_where_the_readers_libraries_cannot_be_imported(tmp_path):
    run = subprocess.run([sys.executable, "-c", PLAY, tmp_path], capture_output=True, text=True)
    assert "{'Asha': 30, 'Bikash': -15, 'Chandra': -15}" in run.stdout, run.stderr
    assert "There is no camera here" in run.stdout
