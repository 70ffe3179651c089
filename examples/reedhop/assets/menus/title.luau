--!strict

local Preferences = require("./preferences")
local Progress = require("../progress")
local Settings = require("./settings")

local Title = { resume = field.entity(), question = field.entity() }

type Title = { entity: Entity, resume: Entity, question: Entity }

function Title.start(self: Title)
	Preferences.apply()
	sound.play_music("music/home.ogg", 1)
	self.resume.enabled = Progress.can_resume()
	if self.resume.enabled then
		ui.focus(self.resume)
	end
end

function Title.on_click(self: Title, event: UiClick)
	if event.name == "continue" then
		Progress.resume()
	elseif event.name == "new_game" and Progress.can_resume() then
		self.entity.enabled, self.question.enabled = false, true
	elseif event.name == "new_game" then
		Progress.begin()
	elseif event.name == "open_settings" then
		Settings.open(self.entity)
	elseif event.name == "quit" then
		game.quit()
	end
end

return Title
