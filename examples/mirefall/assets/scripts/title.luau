--!strict
-- The title menu: play alone, host a game, or join one.

local Title = {}

type Title = typeof(Title) & { entity: Entity }

local function join(self: Title)
	net.join(self.entity:child("column/friend/address").TextField.value)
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
	local reason = net.reason()
	local news = if status == "joining" then "Joining…" elseif reason then `No connection: {reason}` else nil
	local message = self.entity:child("column/message")
	message.enabled, message.Label.text = news ~= nil, news or ""
	self.entity:child("column/solo").Button.disabled = not net.is_server()
	self.entity:child("column/host").Button.disabled = not net.is_server()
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
