# pnpm, Turborepo and Nx, each with two packages whose tests use Mocha.
echo '{"name": "root", "private": true, "packageManager": "pnpm@'"$(pnpm --version)"'"}' >package.json
echo 'packages: ["packages/*"]' >pnpm-workspace.yaml
echo '{"tasks": {"test": {}}}' >turbo.json
echo '{"targetDefaults": {"test": {"cache": true}}}' >nx.json
printf 'node_modules\n.turbo\n.nx\n' >.gitignore
package() {
	mkdir -p "packages/$1/test"
	echo '{"name": "@shop/'"$1"'", "scripts": {"test": "mocha"}}' >"packages/$1/package.json"
	echo "describe('sums', () => { it('adds', () => {}); it('subtracts', () => { $2 }) })" >"packages/$1/test/a.js"
}
package api ''
package web ''
git init -q && pnpm install --offline >/dev/null
export TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 NX_DAEMON=false NX_NO_CLOUD=true
capture pnpm-pass 'pnpm -r test'
capture pnpm-no-match 'pnpm --filter typo test'
capture pnpm-no-script 'pnpm --filter @shop/api run typo'
capture turbo-pass 'turbo run test'
capture turbo-replayed 'turbo run test'
capture turbo-forced-pass 'TURBO_FORCE=true turbo run test'
capture turbo-no-match 'turbo run test --filter "typo*"'
package web 'throw new Error("wrong")'
capture pnpm-fail 'pnpm -r --no-bail test'
capture turbo-fail 'turbo run test --force --continue'

rm -rf pnpm-* node_modules
echo '{"name": "root", "private": true, "workspaces": ["packages/*"]}' >package.json
npm install --offline --no-audit >/dev/null
export npm_config_update_notifier=false
capture nx-fail 'nx run-many -t test --output-style=stream --skip-nx-cache'
package web ''
capture nx-pass 'nx run-many -t test --output-style=stream'
capture nx-replayed 'nx run-many -t test'
capture nx-one-replayed 'nx test @shop/api'
capture nx-forced-pass 'NX_SKIP_NX_CACHE=true nx run-many -t test --output-style=static'
capture nx-no-match 'nx run-many -t test -p typo'
