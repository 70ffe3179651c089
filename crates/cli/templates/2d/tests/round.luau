-- Run these with `wigeon test`.

local Tests = {}

function Tests.swimming_to_bread_scores()
	test.wait(1)
	assert(shared.score <= 1, "bread is eaten from afar")

	local duck = world.find("Duck")
	for _ = 1, 300 do
		local way = world.tagged("crumb")[1]:world_position() - duck:world_position()
		test.steer("move", vector.normalize(way))
		test.step()
	end
	assert(shared.score >= 3, `only {shared.score} were eaten`)
end

function Tests.the_best_score_is_kept_and_a_new_round_starts_from_zero()
	test.step()
	shared.score = 7
	test.wait(21)
	assert(storage.get("best") >= 7)

	test.press("again")
	test.step(2)
	assert(shared.score < 7 and #world.tagged("crumb") == 4)
end

return Tests
