echo 'Deno.test("adds", async t => { await t.step("small", () => {}) }); Deno.test.ignore("later", () => {})' >good.test.js
echo 'Deno.test("adds", () => {}); Deno.test("sums", async t => { await t.step("subtracts", () => { throw new Error("wrong") }) })' >bad.test.js
echo 'throw new Error("broken")' >broken.test.js
echo 'Deno.test("sums", async t => { await t.step({name: "later", ignore: true, fn() {}}) })' >idle.test.js
echo 'Deno.test("prints", () => console.log(Deno.readTextFileSync(Deno.env.get("NOISE"))))' >noisy.test.js
capture deno-pass 'deno test good.test.js'
capture deno-fail 'deno test bad.test.js good.test.js'
capture deno-parallel-fail 'deno test --parallel bad.test.js good.test.js'
capture deno-broken 'deno test broken.test.js'
capture deno-steps-skipped 'deno test idle.test.js'
capture deno-no-match 'deno test --filter typo good.test.js'
capture deno-noisy 'deno test -A noisy.test.js'
