--!strict
-- The settings page. Its widgets are named after what they set.

local Preferences = require("./preferences")

local Settings = { real_time = true }

type Settings = { entity: Entity, opener: Entity }

local function widget(name: string): Entity
	return assert(world.find(name))
end

-- Shows the page in place of the menu `opener`.
function Settings.open(opener: Entity)
	local page = widget("settings")
	opener.enabled, page.enabled = false, true
	page:script().opener = opener
	for _, bus in Preferences.BUSES do
		widget(bus).Slider.value = Preferences.volume(bus)
	end
	widget("fullscreen").Toggle.value = Preferences.fullscreen()
	ui.focus(widget("master"))
end

function Settings.on_change(_: Settings, event: UiChange)
	storage.set(event.name, event.value)
	Preferences.apply()
end

function Settings.on_cancel(self: Settings)
	self.entity.enabled, self.opener.enabled = false, true
end

-- The only button is Back.
Settings.on_click = Settings.on_cancel

return Settings
