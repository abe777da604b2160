# From version 22 on, Node leaves out the tests that a filter does not match.
js_tests 'const {describe, it} = require("node:test")'
echo '{"scripts": {"test": "node --test --test-name-pattern=typo good.test.js"}}' >package.json
capture node22-no-match 'node --test --test-reporter=tap --test-name-pattern=typo good.test.js'
capture node22-one-match 'node --test --test-reporter=tap --test-name-pattern=adds bad.test.js noisy.test.js'
capture node22-npm-no-match 'npm --no-update-notifier test'
capture node22-fail 'node --test bad.test.js'
