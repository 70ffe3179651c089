--!strict
local fares = (require :: any)("fares.json")

local Ferry = { speed = 4, pier = field.entity(), bell = field.asset("bell.wav"), log = {} :: { string } }

type Ferry = typeof(Ferry) & { entity: Entity }

function Ferry.start(self: Ferry)
	shared.takings = 0
	print("sailings:", storage.get("sailings"), "moor:", input.keys("moor")[1], "saves:", game.saves()[1])
	timer.every(self, 0.25, "load_crate")
end

function Ferry.update(self: Ferry, dt: number)
	self.entity.Transform.position += input.axis("move") * self.speed * dt
	if input.pressed("moor") then
		sound.play(self.bell, { bus = "river" })
		storage.set("sailings", 7)
		input.rebind("moor", { "m" })
		timer.tween(self, { field = "Sprite.color.a", to = 0.5, seconds = 0.1 })
		game.save("pier")
	elseif input.pressed("resume") then
		game.load("pier")
	end
end

function Ferry.load_crate(self: Ferry)
	local crate = world.spawn("crate.scene.json", vector.create(math.random(-5, 5), 1, 0))
	table.insert(self.log, crate.name)
	shared.takings += fares.crate
	print("takings:", shared.takings, "crates:", #self.log, "pier:", assert(self.pier).id)
end

function Ferry.draw(self: Ferry)
	hud.text(vector.create(60, 20, 0), `{#self.log} crates`, 16)
end

return Ferry
