--!strict

local Preferences = require("./preferences")
local Settings = require("./settings")

local Title = {}

type Title = { entity: Entity }

function Title.start()
	Preferences.apply()
end

function Title.update()
	assert(world.find("welcome")).Label.values = { name = Preferences.name() }
end

function Title.on_click(self: Title, event: UiClick)
	if event.name == "play" then
		game.change_scene("game.scene.json")
	elseif event.name == "open_settings" then
		Settings.open(self.entity)
	elseif event.name == "quit" then
		game.quit()
	end
end

return Title
