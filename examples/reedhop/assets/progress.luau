--!strict
-- The journey from level to level, and the one saved game that keeps it.

local SLOT = "journey"

local Progress = {}

function Progress.go_to(scene: string)
	game.change_scene(scene, "menus/loading.scene.json")
end

function Progress.begin()
	shared.caught, shared.fireflies, shared.tumbles = 0, 0, 0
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
