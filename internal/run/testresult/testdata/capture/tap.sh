printf '@test "adds" { true; }\n@test "later" { skip; }\n' >good.bats
printf '@test "adds" { true; }\n@test "subtracts" { false; }\n' >bad.bats
capture tap-bats-pass 'bats --tap good.bats'
capture tap-bats-fail 'bats --tap bad.bats'
capture tap-bats-no-match 'bats --tap -f typo good.bats'
capture tap-perl-pass "perl -MTest::More -e 'ok 1, q(adds); subtest sums => sub { ok 1; done_testing }; done_testing'"
capture tap-perl-short "perl -MTest::More=tests,3 -e 'ok 1'"
capture tap-perl-bail-out "perl -MTest::More -e 'ok 1; BAIL_OUT q(no database)'"
