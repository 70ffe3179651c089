--!strict
-- Asks before a new game takes the place of the saved one.

local Progress = require("../progress")

local StartOver = { title = field.entity() }

type StartOver = { entity: Entity, title: Entity }

function StartOver.on_cancel(self: StartOver)
	self.entity.enabled, self.title.enabled = false, true
end

function StartOver.on_click(self: StartOver, event: UiClick)
	if event.name == "start_over" then
		Progress.begin()
	else
		StartOver.on_cancel(self)
	end
end

return StartOver
