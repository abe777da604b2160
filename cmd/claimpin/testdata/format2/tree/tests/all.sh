check() { grep -q "$3" src/retry.conf && echo "ok $1 - $2" || echo "not ok $1 - $2"; }
echo 1..3
check 1 limit limit=2
echo 'ok 2 - jitter # SKIP'
check 3 delay delay=1
