cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(m NONE)
enable_testing()
add_test(NAME good_add COMMAND true)
add_test(NAME good_later COMMAND sh -c "exit 77")
set_tests_properties(good_later PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME good_off COMMAND true)
set_tests_properties(good_off PROPERTIES DISABLED TRUE)
add_test(NAME bad_sub COMMAND false)
add_test(NAME bad_absent COMMAND absent)
add_test(NAME wavers COMMAND sh -c "rm tried || ! touch tried")
END
cmake . >/dev/null
capture ctest-pass 'ctest -R good'
capture ctest-fail 'ctest -R "good_add|bad"'
capture ctest-flaky 'ctest -R wavers --repeat until-pass:2'
capture ctest-all-skipped 'ctest -R later'
capture ctest-no-match 'ctest -R typo'
capture ctest-list 'ctest -N -R good'
