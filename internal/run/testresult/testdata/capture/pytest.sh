printf 'import pytest\ndef test_add(): pass\ndef test_sub(): pass\n@pytest.mark.skip\ndef test_later(): pass\n' >test_good.py
printf 'def test_add(): pass\ndef test_sub(): assert 1 == 2\n' >test_bad.py
echo 'import absent' >test_broken.py
printf 'import os\ndef test_noise(): print(open(os.environ["NOISE"]).read())\n' >test_noisy.py
printf 'import os\ndef test_exit(): os._exit(0)\n' >test_exit.py
printf 'import os\ndef test_outer(): print(); os.system("pytest test_bad.py")\n' >test_nested.py
capture pytest-pass 'pytest test_good.py'
capture pytest-v-pass 'pytest -v test_good.py'
capture pytest-fail 'pytest test_bad.py'
capture pytest-q-fail 'pytest -q test_bad.py'
capture pytest-terse-fail 'pytest --tb=no -rN test_bad.py'
capture pytest-no-match 'pytest -k typo test_good.py'
capture pytest-all-skipped 'pytest -q -k later test_good.py'
capture pytest-collect-only 'pytest --collect-only test_good.py'
capture pytest-no-file 'pytest test_typo.py'
capture pytest-broken 'pytest -q --tb=line test_broken.py'
capture pytest-exit 'pytest test_exit.py'
capture pytest-noisy 'pytest -s test_noisy.py'
capture pytest-q-noisy 'pytest -q -s test_noisy.py'
capture pytest-shown-noisy 'pytest -q -rP test_noisy.py'
capture pytest-nested 'pytest -s test_nested.py'
capture pytest-xdist-fail 'pytest -v -n 2 --tb=no test_bad.py'
terminal pytest-tty-fail 'pytest test_bad.py'
