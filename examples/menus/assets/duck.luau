--!strict
-- The whole game: swim, jump, and catch fireflies.

local Preferences = require("./preferences")

local WATER, SHORE, GOAL = -2.8, 6, 5
local SPEED, LEAP, GRAVITY = 5, 10, 18

local Duck = { rising = 0, caught = 0 }

type Duck = typeof(Duck) & { entity: Entity }

local function find(name: string): Entity
	return assert(world.find(name))
end

function Duck.update(self: Duck, dt: number)
	local at, heading = self.entity.Transform.position, input.strength("swim_right") - input.strength("swim_left")
	if at.y <= WATER + 0.001 then
		self.rising = if input.pressed("jump") then LEAP else 0
	end
	self.rising -= GRAVITY * dt
	at = vector.create(math.clamp(at.x + heading * SPEED * dt, -SHORE, SHORE), math.max(at.y + self.rising * dt, WATER))
	self.entity.Transform.position = at
	if heading ~= 0 then
		self.entity.Sprite.flip_x = heading < 0
	end

	local firefly = find("firefly")
	if vector.magnitude(firefly.Transform.position - at) < 0.8 then
		self.caught = self.caught % GOAL + 1
		firefly:teleport(vector.create(-math.sign(at.x) * math.random(2, SHORE), math.random() - 1))
		sound.play("sounds/chime.wav", { pitch = 1 + self.caught / 8 })
	end

	find("jar").ProgressBar.value = self.caught
	find("score").Label.values = { count = self.caught, goal = GOAL }
	find("name_tag").enabled = storage.get("show_name") ~= false
	find("name_tag").Label.text = Preferences.name()
end

return Duck
