--!strict
-- Shows what the hero does: its frames, its squash and stretch, its dust and its sounds.

local Looks = { duck = field.entity(), dust = field.entity(), splash = field.entity(), stretch = 0 }

type Looks = { entity: Entity, duck: Entity, dust: Entity, splash: Entity, stretch: number }

local function is_swimming(body: Character2d): boolean
	return body.ground ~= nil and body.ground:has_tag("water")
end

local function pose(hero: Entity): string
	local body = hero.Character2d
	if hero:has_tag("hurt") then
		return "hurt"
	elseif not body.on_ground then
		return if body.velocity.y > 0 then "rise" else "fall"
	elseif is_swimming(body) then
		return "swim"
	end
	return if math.abs(body.velocity.x) > 0.5 then "run" else "stand"
end

function Looks.late_update(self: Looks, dt: number)
	local across = self.entity.Character2d.velocity.x
	if math.abs(across) > 0.5 then
		self.duck.Sprite.flip_x = across < 0
	end
	animation.play(self.duck, pose(self.entity))
	self.dust.Particles.emitting = pose(self.entity) == "run"

	-- What it gains in height it loses in width.
	self.stretch *= math.exp(-12 * dt)
	self.duck.Transform.scale = vector.create(1 / (1 + self.stretch), 1 + self.stretch, 1)
end

function Looks.on_jump(self: Looks)
	self.stretch = 0.4
	self.dust:burst(5)
	sound.play("sounds/jump.ogg", { pitch = 0.95 + math.random() / 10 })
end

-- `force` runs from 0 to 1.
function Looks.on_land(self: Looks, force: number)
	self.stretch = -0.35 * force
	if is_swimming(self.entity.Character2d) then
		self.splash:burst(math.ceil(22 * force))
		sound.play("sounds/splash.ogg", { volume = force })
	else
		self.dust:burst(math.ceil(9 * force))
		sound.play("sounds/land.ogg", { volume = force })
	end
end

return Looks
