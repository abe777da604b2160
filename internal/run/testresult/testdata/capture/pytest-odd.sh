# Needs pytest-rerunfailures.
printf 'import pytest\ndef test_add(): pass\ndef test_stop(): pytest.exit("no database", returncode=0)\ndef test_sub(): assert 0\n' >test_stops.py
printf 'tries = []\ndef test_add(): pass\ndef test_once():\n  tries.append(1)\n  assert len(tries) > 1\n' >test_flaky.py
cat >test_names.py <<'END'
import pytest
class TestSums:
  @pytest.mark.parametrize("text", ["a b", "x] PASSED", "c - d"])
  def test_text(self, text): assert text != "c - d", "a message that is too long for the short summary of pytest"
def test_prints(): print("noise")
END
capture pytest-stopped 'pytest test_stops.py'
capture pytest-q-stopped 'pytest -q test_stops.py'
capture pytest-flaky 'pytest -q --reruns 1 test_flaky.py'
capture pytest-v-flaky 'pytest -v --reruns 1 test_flaky.py'
capture pytest-v-names 'pytest -v -s --tb=short test_names.py'
