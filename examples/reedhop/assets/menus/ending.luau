--!strict

local Progress = require("../progress")

local Ending = { tally = field.entity() }

type Ending = { tally: Entity }

function Ending.start(self: Ending)
	self.tally.Label.values = Progress.tally()
	sound.play_music("music/home.ogg", 2)
	Progress.forget()
end

function Ending.on_click()
	game.change_scene("menus/title.scene.json")
end

return Ending
