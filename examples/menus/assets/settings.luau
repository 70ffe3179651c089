--!strict
-- The settings page. Its widgets are named after what they set.

local Keys = require("./keys")
local Preferences = require("./preferences")

-- A gamepad has no key to spare for giving up, so the wait for a key also ends by itself.
local PATIENCE = 5

local Settings = { real_time = true, opener = field.entity(), rebinding = "", waited = 0 }

type Settings = typeof(Settings) & { entity: Entity }

local function widget(name: string): Entity
	return assert(world.find(name))
end

local function show_keys(self: Settings)
	for _, action in Keys.ACTIONS do
		local prompt = text.translate("press_key", { seconds = math.ceil(PATIENCE - self.waited) })
		widget(action).Button.detail = if action == self.rebinding then prompt else Keys.describe(action)
		widget(action).Button.style = if action == self.rebinding then "waiting" else ""
	end
end

-- Shows the page in place of the menu `opener`.
function Settings.open(opener: Entity)
	local page = widget("settings")
	opener.enabled, page.enabled = false, true
	page:script().opener = opener
	show_keys(page:script())

	widget("name").TextField.value = storage.get("name") or ""
	widget("show_name").Toggle.value = storage.get("show_name") ~= false
	widget("language").Dropdown.value = (table.find(text.languages(), text.language()) or 1) - 1
	widget("volume").Slider.value = Preferences.volume()
	widget("fullscreen").Toggle.value = storage.get("fullscreen") == true
	widget("rows").ScrollList.offset = 0
	ui.focus(widget("name"))
end

function Settings.update(self: Settings, dt: number)
	self.waited += dt
	if self.rebinding ~= "" and self.waited >= PATIENCE then
		self.rebinding = ""
		ui.listen(false)
	end
	show_keys(self)
end

function Settings.on_cancel(self: Settings)
	self.entity.enabled, assert(self.opener).enabled = false, true
end

function Settings.on_click(self: Settings, event: UiClick)
	if event.name == "back" then
		Settings.on_cancel(self)
	elseif event.name == "reset" then
		input.reset_bindings()
	else
		self.rebinding, self.waited = event.name, 0
		ui.listen()
	end
end

function Settings.on_key(self: Settings, event: UiKey)
	if not table.find(input.keys("pause"), event.key) then
		Keys.rebind(self.rebinding, event.key)
	end
	self.rebinding = ""
end

function Settings.on_change(_: Settings, event: UiChange)
	storage.set(event.name, if event.name == "language" then text.languages()[event.value + 1] else event.value)
	Preferences.apply()
end

return Settings
