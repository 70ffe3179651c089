-- The title menu: play alone, host a game, or join one.

local Title = {}

type Title = typeof(Title) & { entity: Entity }

local function widget(self: Title, name: string): Entity
	return assert(self.entity:find(`column/{name}`))
end

local function join(self: Title)
	net.join(widget(self, "friend/address").TextField.value)
end

function Title.start(self: Title)
	window.set_cursor("visible")
	sound.play_music("sounds/dusk.ogg", 1)
end

function Title.update(self: Title)
	local status = net.status()
	-- Here and not in `on_click`, so that `--host` and `wigeon serve` go straight to the arena too.
	if status == "hosting" and not game.loading() then
		game.change_scene("arena.scene.json")
	end
	local news = if status == "joining" then `Joining {net.address()}…` else net.reason()
	widget(self, "message").enabled, widget(self, "message").Label.text = news ~= nil, news or ""
	widget(self, "solo").Button.disabled = not net.is_server()
	widget(self, "host").Button.disabled = not net.is_server()
end

function Title.on_click(self: Title, event: UiClick)
	sound.play("sounds/click.ogg")
	if event.name == "solo" then
		game.change_scene("arena.scene.json")
	elseif event.name == "host" then
		net.host({ address = "0.0.0.0" })
	elseif event.name == "join" then
		join(self)
	elseif event.name == "quit" then
		game.quit()
	end
end

Title.on_submit = join

return Title
