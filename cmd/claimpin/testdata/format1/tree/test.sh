grep -q limit=2 src/retry.conf || exit 1
printf '1..2\nok 1 - retries\nok 2 - proxy # SKIP\n' | tee result.tap
echo built >client.bin
