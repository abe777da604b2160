echo 'RSpec.describe("sums") { it("adds") {}; xit("later") {} }' >good_spec.rb
echo 'RSpec.describe("sums") { it("adds") {}; context("below zero") { it("subtracts") { expect(1).to eq(2) } } }' >bad_spec.rb
echo 'require "absent"' >broken_spec.rb
echo 'RSpec.describe("noise") { it("prints") { puts File.read(ENV["NOISE"]) } }' >noisy_spec.rb
capture rspec-pass 'rspec good_spec.rb'
capture rspec-names-pass 'rspec -fd good_spec.rb'
capture rspec-fail 'rspec bad_spec.rb'
capture rspec-names-fail 'rspec -fd bad_spec.rb'
capture rspec-broken 'rspec broken_spec.rb | grep -v "^# /usr"'
capture rspec-no-match 'rspec -e typo good_spec.rb'
capture rspec-noisy 'rspec noisy_spec.rb'
