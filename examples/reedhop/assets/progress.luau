--!strict
-- The journey from level to level, and the one saved game that keeps it.

local SLOT = "journey"
local LOADING_SECONDS = 0.6

local Progress = {}

type Tally = { caught: number, fireflies: number, tumbles: number }

-- It is in `shared`, which outlives scenes and goes into saved games.
function Progress.tally(): Tally
	shared.tally = shared.tally or { caught = 0, fireflies = 0, tumbles = 0 }
	return shared.tally
end

function Progress.go_to(scene: string)
	game.change_scene(scene, "menus/loading.scene.json", LOADING_SECONDS)
end

function Progress.begin()
	shared.tally = nil
	Progress.go_to("levels/reeds.scene.json")
end

function Progress.save()
	game.save(SLOT)
end

function Progress.can_resume(): boolean
	return table.find(game.saves(), SLOT) ~= nil
end

function Progress.resume()
	game.load(SLOT)
end

function Progress.forget()
	game.delete_save(SLOT)
end

return Progress
